"""`interlock status`."""

import typer

from interlock.cli import output
from interlock.cli.shared import Json, TenantFilter, with_client

_CLEAR = (
    "Temporal answers, and a worker was up in the last ten seconds. "
    "No breaker holds runs back, and nothing is paused."
)


def status(tenant: TenantFilter = None, as_json: Json = False) -> None:
    """Say whether runs can move, and what holds them up.

    It exits with 3 if Temporal does not answer, no worker is running, an agent with waiting runs
    has no worker, a target or a model is down, or a pause is in force. Open dead letters alone do
    not change the exit code.
    """
    now = with_client(lambda client: client.status(tenant=tenant))
    lines = [
        *["Runs cannot move: Temporal does not answer."] * (not now.temporal_up),
        *["Runs cannot move: no worker is running."] * (not now.worker_up),
        *(
            f"No worker serves {x.agent} on the task queue {x.task_queue}. "
            f"Runs that wait: {x.waiting}."
            for x in now.unserved
        ),
        *(
            f"{x.dependency} has been down since {output.when(x.since)}. "
            f"Runs that wait: {x.waiting}. Parked: {x.parked}."
            for x in now.outages
        ),
        *(
            f"{x.by} has paused {x.scope}. Runs that wait: {x.waiting}. Why: {x.why}"
            for x in now.pauses
        ),
    ]
    if as_json:
        output.print_json(now)
    else:
        for line in lines or [_CLEAR]:
            output.say(output.one_line(line))
        if causes := with_client(lambda client: client.dlq.causes(tenant=tenant)):
            output.say(
                f"Open dead letters: {sum(x.count for x in causes)}. See: interlock dlq list"
            )
    raise typer.Exit(3 if lines else 0)
