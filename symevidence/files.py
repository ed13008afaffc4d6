"""Output files: never one of the inputs, and written whole or not at all."""

import os
import shutil
import signal
import stat
import sys
import threading
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from symevidence.errors import InputError

ENDING_SIGNALS = tuple(getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name))


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None] = ()) -> None:
    """Refuse, before the work, an output that has no folder, or is an input or another output under any name.

    Standard output counts as an output, since the shell may have opened an input for it. None is skipped.
    """
    written: dict[object, str] = {}
    with suppress(AttributeError, OSError, ValueError):  # it may be closed, or no file
        written[_identity(os.fstat(sys.stdout.fileno()))] = "standard output"
    for path in filter(None, outputs):
        if not path.parent.is_dir():
            raise InputError(f"there is no folder {path.parent}")
        identity = _identity(path.stat()) if path.exists() else path.resolve()
        if identity and written.get(identity, "standard output") != "standard output":
            raise InputError(f"{path} is named for two outputs")
        written[identity] = f"the output {path}"
    for path in filter(None, inputs):
        if path.exists() and (identity := _identity(path.stat())) and identity in written:
            raise InputError(f"{written[identity]} is the input {path}; write to another file")


def _identity(status: os.stat_result) -> tuple[int, int] | None:
    """None for a terminal or a pipe, which may well be both read and written."""
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only when the block ends well."""
    if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
        with _named_in_errors(path, path):
            yield path
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name[:40]}.{uuid.uuid4().hex[:8]}.part")
    with _unwinding_on_signals(), _named_in_errors(path, draft):
        try:
            draft.touch(exist_ok=False)
            if target.exists():
                if not os.access(target, os.W_OK):
                    raise InputError(f"{path} is read-only")
                shutil.copymode(target, draft)
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


@contextmanager
def _named_in_errors(path: Path, draft: Path) -> Iterator[None]:
    """A failed write names no file, or else the draft, which the user never heard of."""
    try:
        yield
    except OSError as error:
        if error.strerror and error.filename in (None, str(draft)):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """A signal that would end the process on the spot unwinds it instead, as Ctrl-C does."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [number for number in ENDING_SIGNALS if is_main and signal.getsignal(number) is signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
