"""Workbooks, in whichever of the three formats."""

from io import BytesIO
from zipfile import ZipFile

from research.sources.readers.ods import read_ods
from research.sources.readers.xls import read_xls
from research.sources.readers.xlsx import read_xlsx
from research.sources.reading import Reading


def read_excel(data: bytes) -> Reading:
    if not data.startswith(b"PK"):
        return read_xls(data)
    with ZipFile(BytesIO(data)) as archive:
        return read_xlsx(archive, data) if "xl/workbook.xml" in archive.namelist() else read_ods(archive)
