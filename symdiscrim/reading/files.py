"""Reading a file, up to a limit."""

from pathlib import Path

from symdiscrim.core.errors import InputError


def content_of(path: Path, most: int, fix: str) -> bytes:
    """`fix` is the advice for a file of more than `most` bytes."""
    try:
        with path.open("rb") as file:
            content = file.read(most + 1)
    except (OSError, ValueError) as error:
        why = f"cannot be read ({getattr(error, 'strerror', error)})"
        raise InputError(str(path), why, "Check the name and the folder.") from None
    if len(content) > most:
        raise InputError(str(path), f"the file is larger than the limit of {most:,} bytes", fix)
    return content
