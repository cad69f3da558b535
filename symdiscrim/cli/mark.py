"""symdiscrim mark"""

from pathlib import Path
from typing import Any

import click

from symdiscrim.cli import console, options


@click.command()
@click.argument("exam", type=options.FILE, metavar="DIR")
@click.argument("scripts", nargs=-1, required=True, type=options.FILE)
@click.option("-o", "--output", type=options.FILE, help="Where to write (DIR/marks).")
@click.option("--format", metavar="tex|pdf|html|md|docx|txt", help="Of the feedback.")
@click.option("--force", is_flag=True, help="Write into a folder that already holds files.")
def mark(exam: Path, scripts: tuple[Path, ...], **settings: Any) -> None:
    """Mark each script in the folder SCRIPTS against its variant of the exam in DIR."""
    import symdiscrim

    marks = symdiscrim.mark(exam, scripts, **settings)
    console.show(f"Scripts: {len(marks.results)}. The marks are in {marks.folder / 'marks.csv'}.")
    if marks.to_review:
        console.show(
            f"To look at: {len(marks.to_review)}, listed in {marks.folder / 'review.csv'}."
        )
        raise click.exceptions.Exit(console.NOT_ALL_JUDGED)
