"""Files that hold other files."""

import struct
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

_NONE, _END = 0xFFFFFFFF, 0xFFFFFFFE


def zipped(files, method=ZIP_DEFLATED):
    with ZipFile(file := BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def compound(tree):
    """An OLE compound file of under 64 KB: a dict is a storage, and bytes are a stream of under 4 KB."""
    entries, small, small_table, sectors, table = [], bytearray(), [], bytearray(), [0xFFFFFFFD]

    def chained(content, size, store, links):
        first, count = len(links), -(-len(content) // size)
        store += content.ljust(count * size, b"\0")
        links += [*range(first + 1, first + count), _END][:count]
        return first if count else _END

    def add(name, content):
        entries.append(entry := {"name": name, "kind": 1, "next": _NONE, "child": _NONE, "start": 0, "size": 0})
        number = len(entries) - 1
        if isinstance(content, bytes):
            entry.update(kind=2, start=chained(content, 64, small, small_table), size=len(content))
        else:
            for item in content.items():
                child = add(*item)
                entries[child]["next"], entry["child"] = entry["child"], child
        return number

    def numbers(values, count):
        return struct.pack(f"<{count}I", *values, *[_NONE] * (count - len(values)))

    def packed(name, kind, next, child, start, size):
        links = (_NONE, next, child)
        return struct.pack("<64sHBB3I36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, *links, start, size)

    add("Root Entry", tree)
    entries[0].update(kind=5, start=chained(bytes(small), 512, sectors, table), size=len(small))
    count = len(small_table) // 128 + 1
    small_start = chained(numbers(small_table, 128 * count), 512, sectors, table)
    listing = chained(b"".join(packed(**entry) for entry in entries), 512, sectors, table)
    fields = (0x3E, 3, 0xFFFE, 9, 6, 0, 1, listing, 0, 4096, small_start, count, _END, 0)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H6x9I", *fields) + numbers([0], 109)
    return header + numbers(table, 128) + sectors
