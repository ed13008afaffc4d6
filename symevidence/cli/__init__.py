"""The command line. Each command lives in its own module, and imports the engine only when it runs."""

import atexit
import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from symevidence.errors import SymevidenceError

_MODULES = {
    "eval": "evaluate",
    "derive": "derive",
    "solve": "solve",
    "anova": "anova",
    "verify": "verify",
    "scan": "scan",
    "batch": "batch",
    "plot": "plot",
}


class Refusal(click.ClickException):
    """Bad input: one message, and no traceback."""

    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        return import_module(f"{__name__}.{_MODULES[cmd_name]}").command

    def invoke(self, ctx: click.Context) -> Any:
        # Among sympy's many long-lived objects the collector costs a quarter of a short run, mostly at exit.
        gc.set_threshold(500_000)
        atexit.register(gc.freeze)
        # sympy's cache of 1,000 would drop expressions, and what it knows of them, within one claims file.
        os.environ.setdefault("SYMPY_CACHE_SIZE", "10000")
        if sys.stdout is None:  # it was closed: let a write fail, so that no result is lost in silence
            sys.stdout = io.TextIOWrapper(
                io.FileIO(os.open(os.devnull, os.O_RDONLY), "w"), write_through=True
            )
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # a terminal without Greek must not crash us
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except SymevidenceError as error:
            raise Refusal(str(error)) from error
        except OSError as error:
            try:
                sys.stdout.flush()
            except OSError:  # drop what cannot be written, or Python would try again at exit
                with suppress(OSError):
                    sys.stdout.close()
            raise Refusal(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from error


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="symevidence", prog_name="symevidence")
def main() -> None:
    """Bayes factors, relative belief and e-values: derived in symbols, evaluated with proved digits.

    \b
    Example:
      symevidence eval bf10 --model "t(t=2.5, n1=50)" --prior "cauchy(0, 0.707)" --null 0

    Exit status: 0 all well, 1 a claim did not get its expected verdict, 2 bad input.
    """
