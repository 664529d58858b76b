"""How many bytes a video's container says that it has. FFmpeg may not miss the rest."""

from pathlib import Path
from typing import BinaryIO

MP4_BOXES = {b"ftyp", b"moov", b"mdat", b"moof", b"free", b"skip", b"wide", b"uuid", b"sidx"}
MATROSKA = b"\x1a\x45\xdf\xa3"
MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
UNKNOWN_RIFF_SIZE = 0xFFFFFFFF  # written by a recorder that could not go back


def declared_size(path: Path) -> int:
    """Add up the outermost parts of an AVI, MP4, MOV, Matroska or WebM file. Others declare 0."""
    end, size = 0, path.stat().st_size
    with path.open("rb") as file:
        while end < size and (part := _size_of_part(file, end)):
            end += part
    return end


def _size_of_part(file: BinaryIO, offset: int) -> int:
    file.seek(offset)
    if len(head := file.read(16)) < 8:
        return 0
    if head[:4] == b"RIFF":
        size = int.from_bytes(head[4:8], "little")
        return 0 if size == UNKNOWN_RIFF_SIZE else 8 + size
    if head[4:8] in MP4_BOXES:
        size = int.from_bytes(head[:4])
        return int.from_bytes(head[8:]) if size == 1 else size
    if head[:4] in (MATROSKA, MATROSKA_SEGMENT):
        length = 9 - head[4].bit_length()  # of the size, told by its leading zeros
        unknown = 2 ** (7 * length) - 1
        size = int.from_bytes(head[4 : 4 + length]) & unknown
        return 0 if size == unknown else 4 + length + size
    return 0
