"""`interlock doctor`"""

from typing import Annotated

import typer

from interlock.cli import output
from interlock.cli.shared import APP, Json, with_client
from interlock.errors import InterlockError

_STYLES = {"ok": "green", "failed": "red", "skipped": "dim"}


def doctor(
    app: Annotated[str | None, typer.Argument(help=APP)] = None, as_json: Json = False
) -> None:
    """Check Temporal, the journal, the workers and APP's models.

    It names the fix for each check that fails, and then exits with 1. It checks the models'
    settings and calls no model, so a wrong API key shows only once a run has parked on it.
    """
    from interlock.app import load_agents
    from interlock.client import Check

    checks, agents = [], []
    try:
        agents = load_agents(app) if app else []
    except InterlockError as error:
        checks.append(Check(name="app", status="failed", detail=str(error)))
    try:
        checks += with_client(lambda client: client.doctor(agents))
    except InterlockError as error:
        checks.append(Check(name="settings", status="failed", detail=str(error)))
    if as_json:
        output.print_json(checks)
    else:
        for check in checks:
            status = check.status.ljust(9), _STYLES[check.status]
            output.say(status, (f"{check.name}: ", "bold"), check.detail)
    raise typer.Exit(1 if any(check.status == "failed" for check in checks) else 0)
