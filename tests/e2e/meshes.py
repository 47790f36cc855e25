"""Meshes whose measures are known, and archives of them."""

import io
import struct
import zipfile

from harness import SAMPLES

BOX_FACES = [(0, 2, 3), (0, 3, 1), (4, 5, 7), (4, 7, 6), (0, 1, 5), (0, 5, 4),
             (2, 6, 7), (2, 7, 3), (0, 4, 6), (0, 6, 2), (1, 3, 7), (1, 7, 5)]


def stl(triangles):
    records = [struct.pack("<12fH", 0, 0, 0, *a, *b, *c, 0) for a, b, c in triangles]
    return bytes(80) + struct.pack("<I", len(records)) + b"".join(records)


def box_triangles(x=1, y=2, z=3):
    corners = [(x * (i & 1), y * (i >> 1 & 1), z * (i >> 2)) for i in range(8)]
    return [[corners[i] for i in face] for face in BOX_FACES]


def box(x=1, y=2, z=3):
    return stl(box_triangles(x, y, z))


def sample(name):
    return (SAMPLES / name).read_bytes()


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    """A number stands for a box of that length."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else box(content))
    return packed.getvalue()
