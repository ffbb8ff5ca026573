"""What a run has established: its verified tool results, and the customer's words."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from records import Flight, Profile, Reservation

from interlock import Tool, ToolContext

CABINS = ("basic_economy", "economy", "business")

BOOK = "book_reservation"
CANCEL = "cancel_reservation"
CERTIFICATE = "send_certificate"
BAGS = "update_reservation_baggages"
FLIGHTS = "update_reservation_flights"
PASSENGERS = "update_reservation_passengers"


class Facts:
    def __init__(self, ctx: ToolContext, tools: Mapping[str, Tool[..., str]]) -> None:
        self._ctx = ctx
        self._tools = tools
        self.messages = ctx.messages

    def said(self, pattern: str) -> bool:
        return any(re.search(pattern, text, re.IGNORECASE) for text in self.messages)

    def customers(self) -> set[str]:
        """The known user ids that the customer has given as their own."""
        words = set(re.findall(r"\w+", " ".join(self.messages).lower()))
        ids = {each.user_id for each in self.reservations() if each.user_id}
        return {id for id in ids if id.lower() in words} | set(filter(self.profile, words))

    def issued(self, certificate: str) -> bool:
        """Whether this run sent it, so that a profile read earlier does not list it."""
        tool = self._tools.get(CERTIFICATE)
        return (
            any(certificate in text.split() for text in self._ctx.results(tool)) if tool else False
        )

    def profile(self, user_id: str | None) -> Profile | None:
        found = self._results("get_user_details", user_id=user_id)
        return Profile.model_validate(found[-1]) if found else None

    def reservation(self, id: str | None) -> Reservation | None:
        """As it is now: what was looked up or booked, with this run's changes."""
        # `ctx` has no order across tools, so each field comes from the one tool that changes it.
        seen = [
            each
            for tool in (CANCEL, BAGS, PASSENGERS, FLIGHTS, BOOK, "get_reservation_details")
            for each in self._results(tool)
            if id and each.get("reservation_id") == id
        ]
        if not seen:
            return None
        now = seen[-1]
        for tool, names in (
            (FLIGHTS, ["flights"]),
            (BAGS, ["total_baggages", "nonfree_baggages"]),
            (PASSENGERS, ["passengers"]),
            (CANCEL, ["status"]),
        ):
            for result in self._results(tool, reservation_id=id):
                now |= {name: result[name] for name in names if name in result}
        # The airline goes on reporting the old cabin after a change, so take the one asked for.
        if latest := self._results(FLIGHTS, reservation_id=id)[-1:]:
            for cabin in CABINS:
                if self._results(FLIGHTS, reservation_id=id, cabin=cabin)[-1:] == latest:
                    now["cabin"] = cabin
        return Reservation.model_validate(now)

    def reservations(self) -> list[Reservation]:
        tools = ("get_reservation_details", BOOK, FLIGHTS, CANCEL)
        ids = {str(each.get("reservation_id")) for tool in tools for each in self._results(tool)}
        return [found for id in sorted(ids) if (found := self.reservation(id))]

    def changed_or_cancelled(self, id: str | None) -> bool:
        tools = (FLIGHTS, BAGS, PASSENGERS, CANCEL)
        return any(self._results(tool, reservation_id=id) for tool in tools)

    def offer(self, flight: Flight) -> Flight | None:
        """What a search showed of this flight on its date."""
        # A direct flight's date is only in the arguments of the search.
        direct = self._results("search_direct_flight", date=str(flight.date))
        found = [each | {"date": flight.date} for each in direct]
        offers = map(Flight.model_validate, self._results("search_onestop_flight") + found)
        return {each.key: each for each in offers}.get(flight.key)

    def routes(self) -> dict[str | None, Flight]:
        """Where each flight number that was seen goes, whatever the date."""
        found = self._results("search_direct_flight") + self._results("search_onestop_flight")
        flights = [*map(Flight.model_validate, found)]
        flights += [flight for each in self.reservations() for flight in each.flights]
        return {each.flight_number: each for each in flights if each.origin and each.destination}

    def _results(self, name: str, **arguments: Any) -> list[dict[str, Any]]:
        """The JSON objects in a tool's results, oldest first."""
        tool = self._tools.get(name)
        if tool is None or not arguments.keys() <= set(tool.parameters):
            return []  # the tools are inferred from a file, which may never call this one
        return [each for text in self._ctx.results(tool, **arguments) for each in _parse(text)]


def _parse(text: str) -> list[dict[str, Any]]:
    try:
        return list(_objects(json.loads(text)))
    except (ValueError, RecursionError):
        return []


def _objects(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
    elif isinstance(value, list):
        for each in value:
            yield from _objects(each)
