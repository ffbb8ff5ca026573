"""`interlock rollout`"""

from typing import TYPE_CHECKING, Annotated

import typer

from interlock.cli import output
from interlock.cli.shared import By, Json, Why, with_client
from interlock.errors import Invalid

if TYPE_CHECKING:
    from interlock.client import Rollout


def rollout(
    agent: Annotated[str | None, typer.Argument(help="The agent's name.")] = None,
    shares: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[VARIANT=PERCENT]...",
            help="The share of new runs that a variant gets, such as b=5. To roll back, give b=0.",
        ),
    ] = None,
    auto_stop: Annotated[
        bool | None,
        typer.Option(
            help="Set a variant to 0 if it is found worse than the default. It is on at first."
        ),
    ] = None,
    past: Annotated[bool, typer.Option("--past", help="List every change, newest first.")] = False,
    by: By = None,
    why: Why = "",
    as_json: Json = False,
) -> None:
    """Give a variant of an agent a share of its new runs.

    Without a share, it lists the rollouts. Runs that have started keep their variant.
    """
    if agent is not None and "=" in agent:
        raise Invalid(f"Name the agent first, as in: interlock rollout AGENT {agent}")
    if not shares and auto_stop is None:
        found = with_client(lambda client: client.rollouts(agent, past=past))
        return output.print_json(found) if as_json else _print(found)
    if agent is None:
        raise Invalid("Name the agent, as in: interlock rollout AGENT b=5")
    wanted = dict(map(_share, shares or ()))
    done = with_client(
        lambda client: client.rollout(agent, wanted, auto_stop=auto_stop, by=by, why=why)
    )
    if as_json:
        return output.print_json(done)
    output.say(f"New runs of {output.one_line(agent)}: {_in_words(done)}.")
    if live := [f"{name}=0" for name, share in done.shares.items() if share]:
        stops = "stops itself if a variant is" if done.auto_stop else "goes on even if a variant is"
        output.say(f"The rollout {stops} found worse than the default.")
        output.say(f"To roll back: {output.command('rollout', agent, *live)}")
    else:
        output.say("Runs that have started keep their variant.")


def _share(text: str) -> tuple[str, float]:
    variant, _, percent = text.partition("=")
    try:
        return variant, float(percent.removesuffix("%"))
    except ValueError:
        raise Invalid(f"{text!r} is not a share. Write VARIANT=PERCENT, as in b=5.") from None


def _in_words(rollout: "Rollout") -> str:
    shares = {**rollout.shares, "default": round(100 - sum(rollout.shares.values()), 2)}
    return ", ".join(f"{name} {share:g}%" for name, share in shares.items())


def _print(found: "list[Rollout]") -> None:
    if not found:
        return output.say("There is no rollout, so every run gets its agent's default.")
    rows = (
        (x.agent, _in_words(x), "on" if x.auto_stop else "off", output.when(x.set_at), x.by, x.why)
        for x in found
    )
    output.print_table(("AGENT", "NEW RUNS", "AUTO-STOP", "SINCE", "BY", "WHY"), rows)
