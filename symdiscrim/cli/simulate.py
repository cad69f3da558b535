"""symdiscrim simulate"""

from pathlib import Path
from typing import Any

import click

from symdiscrim.cli import console, options


@click.command()
@click.argument("problem", type=options.FILE)
@click.option("-n", "--samples", type=click.IntRange(1), default=10**6, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@options.json_option
@options.notation_options
@options.problem_options
def simulate(problem: Path, samples: int, seed: int, as_json: bool, **settings: Any) -> None:
    """Check the derived answers against a NumPy simulation."""
    from dataclasses import replace

    import symdiscrim
    from symdiscrim.core.writing.steps import Document
    from symdiscrim.documents import render

    solution = symdiscrim.solve(problem, simulate=False, **options.given(settings))
    report = solution.simulate(samples, seed)
    if as_json:
        console.show_json(report.json())
    else:
        layout = replace(solution.options, **console.layout())
        console.show(str(render(Document("", (report.part(),)), "text", layout)))
    if report.agrees is False:
        raise click.exceptions.Exit(console.DISAGREES)
