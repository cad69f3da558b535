"""symdiscrim example"""

import click

from symdiscrim import examples


@click.command()
@click.argument("name", required=False)
def example(name: str | None) -> None:
    """List the starter problems, or print one."""
    click.echo(examples.example(name), nl=False)
