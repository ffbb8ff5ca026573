"""`interlock audit` and `interlock prune`."""

import typer

app = typer.Typer(help="Check and export the audit trail.", no_args_is_help=True)


def prune() -> None:
    raise NotImplementedError
