"""Pictures of pages: scans, photographs and screenshots. A TIFF file may hold many."""

from functools import partial
from io import BytesIO

from PIL import Image, ImageOps

from research.sources.readers import limits
from research.sources.readers.ocr import LONGEST_SIDE
from research.sources.readers.pdf_layout import laid_out
from research.sources.readers.scans import Scans
from research.sources.readers.self_description import self_described
from research.sources.reading import Reading, Unreadable
from research.text.messages import Message

_KINDS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF")
_LEAST_SIDE = 1000


def read_image(data: bytes) -> Reading:
    scans = Scans()
    try:
        with Image.open(BytesIO(data), formats=_KINDS) as image:
            count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
            limits.check_pages(count)
            pages = [scans.sheets(index + 1, partial(_page, image, index)) for index in range(count)]
    except Image.DecompressionBombError as error:
        raise Unreadable(Message("image_too_large", "The picture has too many pixels. Save a smaller copy.")) from error
    if not any(pages):
        raise Unreadable(
            Message(
                "image_without_text", "No text was recognised in this picture. If it holds any, add a sharper scan."
            )
        )
    return self_described(laid_out(pages, scans.gaps()))


def picture_reading(data: bytes, crop: tuple[float, float, float, float]) -> Reading:
    """For a picture within a document. `crop` is the share that is cut off at the left, top, right and bottom."""
    scans = Scans()
    try:
        with Image.open(BytesIO(data), formats=_KINDS) as image:
            edges = (max(0, crop[0]), max(0, crop[1]), min(1, 1 - crop[2]), min(1, 1 - crop[3]))
            left, top, right, bottom = (round(edge * side) for edge, side in zip(edges, image.size * 2, strict=True))
            shown = image.crop((left, top, right, bottom))
    except (OSError, ValueError, Image.DecompressionBombError):  # a drawing, or damaged, which costs only itself
        return Reading("")
    if not all(shown.size):
        return Reading("")
    return laid_out([scans.sheets(1, partial(_page, shown, 0))], scans.gaps())


def _page(image: Image.Image, index: int) -> Image.Image:
    """Upright as a viewer shows it, on white, and of a size that suits recognition."""
    image.seek(index)
    page = ImageOps.exif_transpose(image)
    if page.mode.startswith("I"):  # 16 bits of grey, which Pillow would clip
        page = page.convert("I").point(lambda level: level / 256).convert("L")
    page = page.convert("RGBA")
    # A tall screenshot keeps its width, or its letters would be too small.
    longest = min(max(LONGEST_SIDE, 1200 * max(page.size) / min(page.size)), 2 * LONGEST_SIDE)
    scale = min(max(1, _LEAST_SIDE / max(page.size)), longest / max(page.size))
    page = page.resize((max(1, round(page.width * scale)), max(1, round(page.height * scale))))
    is_light_ink = page.getchannel("A").getextrema()[0] == 0 and _is_light(page)
    return Image.alpha_composite(Image.new("RGBA", page.size, "black" if is_light_ink else "white"), page).convert(
        "RGB"
    )


def _is_light(page: Image.Image) -> bool:
    return not any(page.convert("L").histogram(mask=page.getchannel("A"))[:200])
