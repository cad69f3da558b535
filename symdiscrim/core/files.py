"""Writing a file whole or not at all."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from symdiscrim.core.errors import InputError


def write_whole(path: Path, content: str | bytes, inputs: Iterable[Path] = ()) -> None:
    """Replace `path` in one step, unless it is one of the `inputs`. Text is written as UTF-8."""
    try:
        target = Path(os.path.realpath(path))  # gone/../table.txt does not exist until resolved
        if target.exists() and any(each.exists() and target.samefile(each) for each in inputs):
            why, fix = "this is an input file", "Choose another name for the output."
            raise InputError(str(path), why, fix)
        draft = target.with_name(f".{target.name[:50]}.{os.getpid()}.part")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.touch(0o600 if target.exists() else 0o666)  # a private file stays private
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, UnicodeError) as error:
        why = f"cannot be written ({getattr(error, 'strerror', error)})"
        raise InputError(str(path), why, "Choose another place for the output.") from None
