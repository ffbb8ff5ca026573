"""The airline's written policy, as guards.

A rule denies what the facts show to break the policy. It asks a person where the policy turns on
something that no tool reports, such as why a trip is cancelled. The customer's words are matched
loosely, so they never outweigh a fact.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from facts import BAGS, BOOK, CANCEL, CERTIFICATE, FLIGHTS, PASSENGERS, Facts
from records import Reservation, Write

from interlock import Agent, ToolContext, ask, deny

NOW = datetime(2024, 5, 15, 15)  # the policy states the time
FREE_BAGS = {
    "regular": {"basic_economy": 0, "economy": 1, "business": 2},
    "silver": {"basic_economy": 1, "economy": 2, "business": 3},
    "gold": {"basic_economy": 2, "economy": 3, "business": 3},
}
PAYMENT_LIMITS = {"certificate": 1, "credit_card": 1, "gift_card": 3}
# Typed `Grounded[str]` in every write. Not `user_id`: a profile does not repeat it, so one that is
# read out of an email address would be refused even after the airline has confirmed it.
GROUNDED = ("reservation_id", "payment_id")

WAS_CANCELLED = r"(?<!\bbe )cancell?ed|(flight|airline\S*) cancell?ation|cancell?ation\b.*airline"
WAS_DELAYED = r"delay|\blate\b"
HEALTH_OR_WEATHER = (
    r"health|medical|sick|\bill(ness)?\b|\bunwell|(not|n't) feel\w* well|injur|hospital|surgery"
    r"|doctor|covid|\bflu\b|weather|storm|hurricane|snow|blizzard|flood"
)
COMPENSATION = r"compensat|certificate|voucher|gesture|reimburs|refund|\bcredit\b(?! card)|make up"

Rule = Callable[[Facts, Write], Any]
RULES: list[tuple[Rule, tuple[str, ...]]] = []


def rule(*tools: str) -> Callable[[Rule], Rule]:
    def register(check: Rule) -> Rule:
        RULES.append((check, tools))
        return check

    return register


def enforce(agent: Agent) -> Agent:
    """Make each rule a guard of `agent`, under the rule's own name."""

    def add(check: Rule, tools: tuple[str, ...]) -> None:
        def guard(ctx: ToolContext, tool: str, arguments: dict[str, Any]) -> Any:
            if tool in tools:
                return check(Facts(ctx, agent.tools), Write.model_validate(arguments))

        guard.__name__ = check.__name__
        agent.guard(guard)

    for check, tools in RULES:
        add(check, tools)
    return agent


# Any write


@rule(BOOK, FLIGHTS, BAGS, PASSENGERS)
def confirmed(facts: Facts, write: Write):
    if len(facts.messages) < 2:
        return deny("List the details and get the customer's confirmation first.")


@rule(FLIGHTS, CANCEL)
def looked_up(facts: Facts, write: Write):
    if facts.reservation(write.reservation_id) is None:
        return deny("Look up the reservation first: the airline does not check the policy for you.")


@rule(FLIGHTS, BAGS, PASSENGERS, CANCEL)
def own_reservation(facts: Facts, write: Write):
    trip = facts.reservation(write.reservation_id)
    customers = facts.customers()
    if trip and trip.user_id and customers and trip.user_id not in customers:
        return deny("This reservation belongs to another customer.")


@rule(BOOK, FLIGHTS, BAGS)
def payment_in_profile(facts: Facts, write: Write):
    profile = facts.profile((facts.reservation(write.reservation_id) or write).user_id)
    if profile is None or profile.payment_methods is None:
        return None
    for id in sorted(write.payment_ids - profile.payment_methods.keys()):
        if not facts.issued(id):
            return deny(f"{id} is not a payment method in the customer's profile.")


@rule(BOOK, PASSENGERS)
def passenger_details(facts: Facts, write: Write):
    if not all(each.first_name and each.last_name and each.dob for each in write.passengers):
        return deny("Each passenger needs a first name, a last name and a date of birth.")


@rule(BOOK, FLIGHTS)
def flights_available(facts: Facts, write: Write):
    trip = facts.reservation(write.reservation_id)
    kept = {each.key for each in trip.flights} if trip else set()
    for flight in write.flights:
        offer = facts.offer(flight)
        closed = offer and offer.status not in (None, "available")
        if flight.key not in kept and (closed or (flight.date and flight.date < NOW.date())):
            return deny(f"{flight.flight_number} on {flight.date} can no longer be booked.")


@rule(BOOK, BAGS)
def bag_allowance(facts: Facts, write: Write):
    trip = facts.reservation(write.reservation_id) or write
    profile = facts.profile(trip.user_id)
    total, paid = write.total_baggages, write.nonfree_baggages
    if total is None or paid is None or trip.cabin not in FREE_BAGS["gold"] or not trip.passengers:
        return None
    known = profile and profile.membership in FREE_BAGS
    tiers = [profile.membership] if known else FREE_BAGS  # without a profile, any tier may be right
    due = [max(0, total - FREE_BAGS[tier][trip.cabin] * len(trip.passengers)) for tier in tiers]
    paid_before = 0 if trip is write else trip.nonfree_baggages or 0  # an upgrade refunds no bag
    if paid < min(due):
        return deny(f"{min(due)} of the {total} bags must be paid for, not {paid}.")
    if paid > max(*due, paid_before):
        return deny(f"Only {max(due)} of the {total} bags must be paid for, not {paid}.")


# Booking


@rule(BOOK)
def five_passengers(facts: Facts, write: Write):
    if len(write.passengers) > 5:
        return deny("A reservation has at most five passengers.")


@rule(BOOK)
def payment_mix(facts: Facts, write: Write):
    for kind, limit in PAYMENT_LIMITS.items():
        if (used := sum(id.startswith(kind) for id in write.payment_ids)) > limit:
            return deny(f"A reservation takes at most {limit} of kind {kind}, not {used}.")


# Changing


@rule(FLIGHTS)
def basic_economy_fixed(facts: Facts, write: Write):
    trip = facts.reservation(write.reservation_id)
    # With an upgrade it is the same as two calls that are each allowed: cabin, then flights.
    upgraded = write.cabin in ("economy", "business")
    if trip and trip.cabin == "basic_economy" and not upgraded and _other_flights(trip, write):
        return deny("Basic economy flights cannot be changed. Only the cabin can.")


@rule(FLIGHTS)
def same_route(facts: Facts, write: Write):
    trip = facts.reservation(write.reservation_id)
    if not (trip and trip.origin and trip.destination and _other_flights(trip, write)):
        return None
    routes = facts.routes()
    legs = [routes.get(each.flight_number) for each in write.flights]
    if None in legs:
        return deny("Search for the new flights first, to make sure that the route stays the same.")
    end = trip.origin if trip.flight_type == "round_trip" else trip.destination
    # By count and not in sequence, because the flights may be listed in any order.
    leaves, lands = [each.origin for each in legs], [each.destination for each in legs]
    if sorted([*leaves, end]) != sorted([trip.origin, *lands]) or trip.destination not in lands:
        was = f"{trip.flight_type} from {trip.origin} to {trip.destination}"
        now = ", ".join(f"{each.origin}-{each.destination}" for each in legs)
        return deny(f"The trip must stay a {was}. These flights are {now}.")


@rule(FLIGHTS)
def change_paid_by_card(facts: Facts, write: Write):
    if any(id.startswith("certificate") for id in write.payment_ids):
        return deny("A change of flights is paid or refunded with one gift card or credit card.")


@rule(BAGS)
def bags_not_removed(facts: Facts, write: Write):
    trip = facts.reservation(write.reservation_id)
    before, after = trip and trip.total_baggages, write.total_baggages
    if before is not None and after is not None and after < before:
        return deny(f"Checked bags cannot be removed: the reservation has {before}.")


@rule(FLIGHTS, BAGS, PASSENGERS)
def no_late_insurance(facts: Facts, write: Write):
    trip = facts.reservation(write.reservation_id)
    if write.insurance and trip and trip.insurance is False:
        return deny("Insurance cannot be added after booking.")


@rule(PASSENGERS)
def same_passenger_count(facts: Facts, write: Write):
    trip = facts.reservation(write.reservation_id)
    if trip and trip.passengers and len(write.passengers) != len(trip.passengers):
        return deny(f"The number of passengers cannot change from {len(trip.passengers)}.")


def _other_flights(trip: Reservation, write: Write) -> bool:
    before, after = ({each.key for each in side.flights} for side in (trip, write))
    return bool(before and after) and before != after


# Cancelling


@rule(CANCEL)
def not_flown(facts: Facts, write: Write):
    trip = facts.reservation(write.reservation_id)
    past = [each for each in trip.flights if each.date and each.date < NOW.date()] if trip else []
    if not past:
        return None
    if facts.said(WAS_CANCELLED):
        return ask(f"Was {past[0].flight_number} on {past[0].date} cancelled, and so not flown?")
    return deny(f"The trip began on {past[0].date}. Transfer the customer to a human agent.")


@rule(CANCEL)
def cancellable(facts: Facts, write: Write):
    trip = facts.reservation(write.reservation_id)
    if trip is None or trip.cabin == "business":
        return None
    if trip.created_at and NOW - trip.created_at <= timedelta(hours=24):
        return None
    if trip.insurance and facts.said(HEALTH_OR_WEATHER):
        return None
    if None in (trip.cabin, trip.created_at, trip.insurance):
        return ask("The reservation does not show whether it may be cancelled.")
    state = f"The trip is {trip.cabin} and was booked on {trip.created_at:%Y-%m-%d %H:%M}"
    if facts.said(WAS_CANCELLED):
        return ask(f"{state}. Did the airline cancel the flight?")
    if trip.insurance:
        return ask(f"{state}. Its insurance covers health and weather: is that the reason?")
    return deny(f"{state}, over 24 hours ago, with no insurance. It cannot be cancelled.")


# Compensation


@rule(CERTIFICATE)
def compensation(facts: Facts, write: Write):
    profile = facts.profile(write.user_id)
    trips = [each for each in facts.reservations() if each.user_id == write.user_id]
    if not trips:
        return deny("Confirm the facts first: look up the customer's reservation.")
    if not (profile and profile.membership in ("silver", "gold")):
        trips = [each for each in trips if each.insurance or each.cabin == "business"]
    if not trips:
        return deny("Only for those shown to be silver or gold, insured or in business class.")
    for_cancellation = any(write.amount == 100 * len(each.passengers) for each in trips)
    for_delay = [each for each in trips if write.amount == 50 * len(each.passengers)]
    if not (for_cancellation or for_delay):
        return deny("The amount is $100 a passenger for a cancelled flight, $50 for a delay.")
    changed = any(facts.changed_or_cancelled(each.reservation_id) for each in for_delay)
    if not (for_cancellation or changed):
        return deny("A delay is compensated only after the reservation is changed or cancelled.")
    complained = (for_cancellation and facts.said(WAS_CANCELLED)) or (
        changed and facts.said(WAS_DELAYED)
    )
    if not (complained and facts.said(COMPENSATION)):
        return ask("Did the customer complain of what this amount is for, and ask for amends?")
