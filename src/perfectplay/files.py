"""Reading users' text files, and writing files so that a failure loses nothing."""

import codecs
import contextlib
import os
import re
import sys
from pathlib import Path

from perfectplay.errors import InputError, StorageError

# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)

# Zero-width characters and direction marks, which come along unseen with pasted text.
INVISIBLE = dict.fromkeys(
    [0xAD, 0x61C, *range(0x200B, 0x2010), *range(0x202A, 0x202F), *range(0x2060, 0x206A), 0xFEFF]
)


def os_message(error: OSError) -> str:
    """Return the system's words for `error`, fit for the end of a sentence."""
    text = error.strerror or str(error)
    return text[:1].lower() + text[1:]


def read_bytes(name: str) -> bytes:
    """Return the whole of the file `name`, or of standard input where it is `-`."""
    try:
        if name != "-":
            return Path(name).read_bytes()
        return sys.stdin.buffer.read() if sys.stdin else b""
    except OSError as error:
        raise InputError(f"Cannot read {name}: {os_message(error)}.") from None


def decode(data: bytes) -> str:
    """Return the text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252, with `\\n` line ends."""
    encodings = [name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)][:1]
    if not encodings:
        # Without a mark, UTF-16 gives itself away by the zero half of each ASCII character.
        even, odd = data[0:400:2].count(0), data[1:400:2].count(0)
        wide = "utf-16-be" if even > odd else "utf-16-le"
        encodings = [wide] if max(even, odd) > len(data[:400]) // 4 else ["utf-8", "cp1252"]
    for encoding in encodings:
        with contextlib.suppress(UnicodeDecodeError):
            text = data.decode(encoding)
            if "\0" not in text:
                return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError("The file is not plain text: save it as text or CSV, in UTF-8.")


def draft_beside(path: Path) -> Path:
    """Return a new name in the folder of `path`, for something that is not finished."""
    return path.parent / f".{os.urandom(6).hex()}.part"


def is_draft(name: str) -> bool:
    """Whether `draft_beside` could have given this file name."""
    return bool(re.fullmatch(r"\.[0-9a-f]{12}\.part", name))


def write_bytes(path: Path, data: bytes) -> None:
    """Replace the file at `path` with `data` in one step, so that a failure leaves it as it was."""
    target = Path(os.path.realpath(path))
    draft = draft_beside(target)
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A device or a pipe is written to, never replaced.
            return
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {os_message(error)}.") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
