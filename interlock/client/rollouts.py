"""Setting the shares of an agent's variants."""

from collections.abc import Mapping

from interlock.client.given import reason
from interlock.contracts.rollouts import DEFAULT, Rollout
from interlock.core.policy import is_amount
from interlock.errors import Invalid, NotFound
from interlock.journal.database import Journal
from interlock.journal.stores import registry, rollout_rows
from interlock.journal.tables import Connection
from interlock.text import clean


async def set_shares(
    journal: Journal,
    agent: str,
    shares: Mapping[str, float],
    auto_stop: bool | None,
    by: str,
    why: str,
) -> Rollout:
    _check(shares)

    def change(db: Connection) -> Rollout:
        _check_names(db, agent, shares)
        before = rollout_rows.lock(db, agent)
        merged = {**(before.shares if before else {}), **shares}
        if (total := round(sum(merged.values()), 2)) > 100:
            listed = ", ".join(f"{name}={share:g}" for name, share in merged.items() if share)
            raise Invalid(f"The shares would add up to {total:g}% ({listed}). Lower one of them.")
        stops = (before is None or before.auto_stop) if auto_stop is None else auto_stop
        kept = {name: share for name, share in merged.items() if share or name in shares}
        return rollout_rows.add(
            db,
            agent=agent,
            shares=kept,
            auto_stop=stops,
            by=clean(by),
            why=reason(why),
        )

    return await journal.transact(change)


def _check(shares: Mapping[str, float]) -> None:
    if not isinstance(shares, Mapping):
        raise Invalid('Give each variant its percentage of the new runs, as in {"b": 5}.')
    if DEFAULT in shares:
        raise Invalid("The default gets the runs that no variant does. Set the variants' shares.")
    for variant, share in shares.items():
        if not (is_amount(share) and share <= 100 and round(share, 2) == share):
            raise Invalid(
                f"The share of {variant!r} must be a percentage from 0 to 100, with at most two "
                "decimals."
            )


def _check_names(db: Connection, agent: str, shares: Mapping[str, float]) -> None:
    """Also for a share of 0, or a mistyped rollback would seem to have worked."""
    if not registry.variants(db, agent):
        raise NotFound(f"No worker has served an agent called {agent!r}.")
    known = registry.variant_names(db, agent)
    if unknown := shares.keys() - known:
        raise NotFound(
            f"No worker has served a variant {min(map(str, unknown))!r} of {agent}. Deploy it "
            f"first. The variants are: {', '.join(known) or 'none'}."
        )
