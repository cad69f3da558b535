"""symdiscrim solve"""

from pathlib import Path
from typing import Any

import click

from symdiscrim.cli import console, options


@click.command()
@click.argument("problem", type=options.FILE)
@options.output_option
@options.json_option
@click.option("--no-simulate", is_flag=True, help="Leave out the NumPy check.")
@click.option("--depth", type=click.Choice(["answers", "exam", "full"]), help="How much working.")
@click.option("--digits", type=int, help="Decimal places shown (4).")
@click.option("--fragment", is_flag=True, default=None, help="LaTeX for \\input.")
@click.option("--no-figures", is_flag=True, help="Leave out the figures.")
@options.notation_options
@options.problem_options
def solve(
    problem: Path,
    output: Path | None,
    as_json: bool,
    no_simulate: bool,
    no_figures: bool,
    **settings: Any,
) -> None:
    """Derive the answers to a problem file or a table, step by step."""
    import symdiscrim
    from symdiscrim.documents import format_of

    if output:
        format_of(output)
    settings = options.given(settings) | {"figures": not no_figures}
    solution = symdiscrim.solve(problem, simulate=not no_simulate, **settings)
    report = solution.simulation
    if output:
        solution.save(output)
    if as_json:
        console.show_json(solution.json())
    elif not output:
        console.show(solution.text(**console.layout()))
    elif report:
        console.show(solution.verdict)
    if report and report.agrees is False:
        raise click.exceptions.Exit(console.DISAGREES)
