"""The airline's records and the arguments of its writes, as far as the rules read them."""

from datetime import date as Date
from typing import Any

from pydantic import BaseModel, NaiveDatetime, ValidationError, field_validator
from pydantic_core import PydanticUseDefault


class Record(BaseModel):
    """A field that is missing or unreadable keeps its default: a rule that raised would park."""

    @field_validator("*", mode="wrap")
    @classmethod
    def _or_default(cls, value: Any, validate: Any) -> Any:
        try:
            return validate(value)
        except ValidationError:
            raise PydanticUseDefault from None


class Flight(Record):
    flight_number: str | None = None
    date: Date | None = None
    origin: str | None = None
    destination: str | None = None
    status: str | None = None

    @property
    def key(self) -> tuple[str | None, Date | None]:
        return self.flight_number, self.date


class Passenger(Record):
    first_name: str = ""
    last_name: str = ""
    dob: str = ""


class Payment(Record):
    payment_id: str = ""


class Profile(Record):
    membership: str | None = None
    payment_methods: dict[str, Any] | None = None


class Trip(Record):
    reservation_id: str | None = None
    user_id: str | None = None
    cabin: str | None = None
    flights: list[Flight] = []
    passengers: list[Passenger] = []
    total_baggages: int | None = None
    nonfree_baggages: int | None = None
    insurance: bool | None = None


class Reservation(Trip):
    origin: str | None = None
    destination: str | None = None
    flight_type: str | None = None
    created_at: NaiveDatetime | None = None
    status: str | None = None


class Write(Trip):
    """The arguments of any of the six writes."""

    payment_methods: list[Payment] = []
    payment_id: str | None = None
    amount: float | None = None

    @property
    def payment_ids(self) -> set[str]:
        return {self.payment_id or "", *(each.payment_id for each in self.payment_methods)} - {""}
