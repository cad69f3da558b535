"""symdiscrim check"""

from pathlib import Path
from typing import Any

import click

from symdiscrim.cli import console, options


@click.command()
@click.argument("files", nargs=-1, required=True, type=options.FILE, metavar="[PROBLEM] WORK")
@options.output_option
@options.json_option
@options.notation_options
def check(files: tuple[Path, ...], output: Path | None, as_json: bool, **settings: Any) -> None:
    """Find the first wrong line of a hand calculation, and name the slip."""
    if len(files) > 2:
        raise click.UsageError("Give one problem and one piece of work.")
    from symdiscrim import marking
    from symdiscrim.documents import format_of

    if output:
        format_of(output)
    problem = files[0] if len(files) == 2 else None
    report = marking.check(problem, files[-1], **options.given(settings))
    if output:
        report.save(output)
    if as_json:
        console.show_json(report.json())
    else:
        console.show(report.text(**console.layout()))
    raise click.exceptions.Exit(report.status)
