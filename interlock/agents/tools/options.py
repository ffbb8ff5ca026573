"""The options of `@tool`, and the mistakes that can be made in them."""

from collections.abc import Sequence
from datetime import timedelta
from typing import TypedDict, get_args

from interlock.agents.tools.quota import Meter, Quota
from interlock.contracts.calls import Effect
from interlock.contracts.payloads import NAME, OUTPUT_TOOL
from interlock.core.policy import Duration, Policy, Retry, check_count, check_duration, seconds
from interlock.errors import DefinitionError


class Options(TypedDict, total=False):
    name: str
    effect: Effect
    scopes: Sequence[str]
    once_per: str | Sequence[str]
    repeatable: bool
    local: bool
    quotas: Sequence[Quota]
    retry: Retry
    timeout: Duration
    key_ttl: Duration
    resend_after: Duration
    pending_for: Duration
    target: str
    max_concurrency: int
    max_per_second: float
    per_tenant: bool


def check_options(name: str, options: Options) -> None:
    if unknown := sorted(options.keys() - Options.__optional_keys__):
        known = ", ".join(Options.__annotations__)
        raise DefinitionError(f"there is no option `{unknown[0]}`. The options are: {known}.")
    if not isinstance(name, str) or not NAME.fullmatch(name) or name == OUTPUT_TOOL:
        raise DefinitionError(
            f"the name must be 1 to 64 letters, digits, _ or -, and not `{OUTPUT_TOOL}`. Give "
            "another with @tool(name=...)."
        )
    effect = options.get("effect", "write")
    if effect not in get_args(Effect):
        raise DefinitionError(f'effect must be "read", "idempotent" or "write", not {effect!r}.')
    if isinstance(options.get("scopes"), str):
        raise DefinitionError(f"scopes must be a list: scopes=[{options['scopes']!r}].")
    if not isinstance(options.get("retry", Retry()), Retry):
        raise DefinitionError("retry must be a Retry, as in retry=Retry(max_attempts=3).")
    if not isinstance(options.get("once_per", ()), Sequence):
        raise DefinitionError(
            "once_per must be an argument's name or a list of names. A set will not do, because "
            "their order matters."
        )
    if options.get("once_per") and options.get("repeatable"):
        raise DefinitionError("once_per and repeatable contradict each other: keep one.")
    if options.get("local") and effect != "read":
        raise DefinitionError('local is for reads: remove it, or say effect="read".')
    for option in ("once_per", "quotas", "key_ttl", "resend_after"):
        if effect == "read" and option in options:
            raise DefinitionError(f"{option} is for writes: remove it, or change the effect.")
    for option in ("timeout", "key_ttl", "resend_after", "pending_for"):
        check_duration(option, options.get(option, 1), zero=option == "resend_after")
    check_count("max_concurrency", options.get("max_concurrency", 1))
    rate = options.get("max_per_second", 1)
    if not isinstance(rate, int | float) or not rate >= 1e-6:
        raise DefinitionError(f"max_per_second must be a number above zero, not {rate!r}.")
    if not NAME.fullmatch(str(options.get("target", name))):
        raise DefinitionError("target must be 1 to 64 letters, digits, _ or -.")


def policy_of(name: str, options: Options, returns_pending: bool = False) -> Policy:
    pending_for = options.get("pending_for", timedelta(days=1) if returns_pending else None)
    return Policy(
        dependency=f"target:{options.get('target', name)}",
        effect=options.get("effect", "write"),
        retry=options.get("retry", Retry()),
        timeout=seconds(options.get("timeout", 30)),
        key_ttl=seconds(options.get("key_ttl", timedelta(hours=24))),
        resend_after=seconds(options["resend_after"]) if "resend_after" in options else None,
        pending_for=None if pending_for is None else seconds(pending_for),
        max_concurrency=options.get("max_concurrency"),
        max_per_second=options.get("max_per_second"),
        per_tenant=options.get("per_tenant", False),
    )


def meters_of(options: Options, name: str, parameters: tuple[str, ...]) -> list[Meter]:
    quotas = options.get("quotas", ())
    if not isinstance(quotas, Sequence) or not all(isinstance(each, Quota) for each in quotas):
        raise DefinitionError('quotas must be a list, as in quotas=[Quota(100, of="cents")].')
    meters = [Meter(quota, name, parameters) for quota in quotas]
    measures = {meter.name: meter.quota.of for meter in meters}
    if any(measures[meter.name] != meter.quota.of for meter in meters):
        raise DefinitionError(
            "two quotas that count different things have the same name. Give each its own with "
            "Quota(name=...)."
        )
    return meters
