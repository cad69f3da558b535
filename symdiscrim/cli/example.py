"""symdiscrim example"""

import click

from symdiscrim import examples
from symdiscrim.cli import console


@click.command()
@click.argument("name", required=False)
def example(name: str | None) -> None:
    """List the starter problems, or print one."""
    console.show(examples.example(name))
