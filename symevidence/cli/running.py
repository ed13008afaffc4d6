"""What the long-running commands share: their workers, and a bar that shows their progress."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from symevidence.cli.arguments import Command

if TYPE_CHECKING:
    from concurrent.futures import Executor

_REDRAW_SECONDS = 0.2


def worker_options(command: Command) -> Command:
    """Add --workers and --scheduler, which are the arguments of `chosen_workers`."""
    command = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler.")(command)
    return click.option(
        "--workers", type=click.IntRange(1, 1024), metavar="N", help="Processes. The default is all cores."
    )(command)


@contextmanager
def chosen_workers(workers: int | None, scheduler: str | None) -> Iterator[tuple["Executor | None", int]]:
    """The `executor` and the `workers` for `map_in_order`."""
    from symevidence.workers import cores, dask_cluster

    if scheduler is None:
        yield None, workers or cores()
        return
    with dask_cluster(scheduler) as (executor, size):
        yield executor, workers or size


@contextmanager
def progress(
    things: str, count: Callable[[], int | None], shown: bool = True
) -> Iterator[Callable[[], None]]:
    """A function to call as each of the `things` is done. A bar is drawn only on a terminal.

    The function redraws the bar itself: with a thread for that, workers could not be forked.
    """
    if not (shown and sys.stderr and sys.stderr.isatty()):
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    done, due = 0, time.monotonic() + _REDRAW_SECONDS
    bar = Progress(
        *Progress.get_default_columns(),
        f"{{task.completed:,}} {things} in",
        TimeElapsedColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task("", total=count())

    def advance() -> None:
        nonlocal done, due
        done += 1
        if time.monotonic() > due:
            bar.update(task, completed=done, refresh=True)
            due = time.monotonic() + _REDRAW_SECONDS

    with bar:
        yield advance
