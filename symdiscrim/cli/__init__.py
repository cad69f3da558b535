"""The `symdiscrim` command. Each subcommand imports its machinery only when it runs."""

import atexit
import gc
import io
import os
import sys
from typing import Any

import click

from symdiscrim.cli.check import check
from symdiscrim.cli.exam import exam
from symdiscrim.cli.example import example
from symdiscrim.cli.mark import mark
from symdiscrim.cli.simulate import simulate
from symdiscrim.cli.solve import solve
from symdiscrim.core.errors import InputError
from symdiscrim.core.progress import show_progress

UNUSABLE_INPUT = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except (InputError, OSError) as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(UNUSABLE_INPUT)


@click.group(
    cls=_Commands,
    commands=[solve, simulate, check, exam, mark, example],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="symdiscrim")
def main() -> None:
    """Exact, step-by-step discriminant analysis."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are too small to share out
    gc.set_threshold(100_000)  # importing SymPy makes many objects, and none is garbage
    atexit.register(gc.freeze)
    if sys.stderr.isatty():
        show_progress()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
