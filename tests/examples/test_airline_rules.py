"""The airline's rules, on invented facts."""

import importlib
import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from interlock import ask, deny

EXAMPLE = Path(__file__).parents[2] / "examples" / "airline"
BOOK, CANCEL, SEND = "book_reservation", "cancel_reservation", "send_certificate"
FLIGHTS, BAGS, PEOPLE = (f"update_reservation_{x}" for x in ("flights", "baggages", "passengers"))


@pytest.fixture(scope="module")
def judge():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(EXAMPLE)
        rules = importlib.import_module("rules")
    for name in ("rules", "facts", "records"):
        del sys.modules[name]

    def objections(call, facts, said="Yes."):
        """As `verdict rule`. Like the replay's agent, it has only the tools that were called."""

        def results(tool, **wanted):
            assert wanted.keys() <= tool.parameters
            return [
                result if isinstance(result, str) else json.dumps(result)
                for name, arguments, result in facts
                if name == tool.name and wanted.items() <= arguments.items()
            ]

        tools = {name: SimpleNamespace(name=name, parameters=set(args)) for name, args, _ in facts}
        guards = []
        rules.enforce(SimpleNamespace(tools=tools, guard=guards.append))
        ctx = SimpleNamespace(results=results, messages=["I am ada_1.", *filter(None, [said])])
        kinds = {type(deny("No.")): "deny", type(ask("Well?")): "ask"}
        verdicts = {guard.__name__: guard(ctx, *call) for guard in guards}
        return ", ".join(f"{kinds[type(v)]} {name}" for name, v in verdicts.items() if v)

    return objections


def leg(number, route, date="2024-05-20", **more):
    return {
        "flight_number": number,
        "origin": route[0],
        "destination": route[1],
        "date": date,
    } | more


def profile(membership="regular", id="ada_1"):
    methods = ["credit_card_1", "credit_card_2", "certificate_1", "certificate_2"]
    methods += [f"gift_card_{n}" for n in range(4)]
    record = {"membership": membership, "payment_methods": {each: {} for each in methods}}
    return "get_user_details", {"user_id": id}, record


ADA = {"first_name": "Ada", "last_name": "Byron", "dob": "1990-12-10"}
OUT, BACK = leg("F1", "AB"), leg("F2", "BA", "2024-05-25")
R1 = {"reservation_id": "R1"}


def trip(**changes):
    record = R1 | {
        "user_id": "ada_1",
        "origin": "A",
        "destination": "B",
        "flight_type": "round_trip",
        "cabin": "economy",
        "flights": [OUT, BACK],
        "passengers": [ADA, ADA],
        "created_at": "2024-05-14T14:59:59",
        "total_baggages": 1,
        "nonfree_baggages": 0,
        "insurance": "no",
    }
    return "get_reservation_details", R1, record | changes


NEW, VIA, ON = leg("F3", "AB"), leg("F4", "AC"), leg("F5", "CB")
LATE = leg("F6", "AB", status="delayed")
SEARCHES = [
    ("search_direct_flight", {"date": "2024-05-20"}, [NEW | {"date": None}, LATE]),
    ("search_onestop_flight", {}, [[VIA, ON]]),
]


def book(*payments, **changes):
    methods = [{"payment_id": id, "amount": n} for id, n in payments or [("credit_card_1", 100)]]
    return BOOK, {
        "user_id": "ada_1",
        "cabin": "economy",
        "flights": [NEW],
        "passengers": [ADA],
        "payment_methods": methods,
        "total_baggages": 1,
        "nonfree_baggages": 0,
        "insurance": "no",
    } | changes


def change(*flights, cabin="economy", pay="gift_card_1"):
    return FLIGHTS, R1 | {"cabin": cabin, "flights": list(flights), "payment_id": pay}


def bags(total, paid):
    return BAGS, R1 | {"total_baggages": total, "nonfree_baggages": paid}


def send(amount):
    return SEND, {"user_id": "ada_1", "amount": amount}


@pytest.mark.parametrize(
    ("call", "verdict"),
    [
        (book(), ""),
        (book(("credit_card_1", 500), passengers=[ADA] * 5), ""),
        (book(("credit_card_1", 600), passengers=[ADA] * 6), "deny five_passengers"),
        (book(passengers=[ADA | {"dob": ""}]), "deny passenger_details"),
        (book(("credit_card_9", 100)), "deny payment_in_profile"),
        (book(("certificate_1", 50), ("credit_card_1", 50)), ""),
        (book(("certificate_1", 50), ("certificate_2", 50)), "deny payment_mix"),
        (book(("credit_card_1", 50), ("credit_card_2", 50)), "deny payment_mix"),
        (book(*[(f"gift_card_{n}", 25) for n in range(4)]), "deny payment_mix"),
        (book(total_baggages=2), "deny bag_allowance"),
        (book(("credit_card_1", 150), nonfree_baggages=1), "deny bag_allowance"),
        (book(("credit_card_1", 180), total_baggages=2, nonfree_baggages=1, insurance="yes"), ""),
        (book(flights=[LATE]), "deny flights_available"),
        (book(flights=[NEW | {"date": "2024-05-14"}]), "deny flights_available"),
    ],
)
def test_booking(judge, call, verdict):
    assert judge(call, [profile(), *SEARCHES]) == verdict


BASIC = trip(cabin="basic_economy")
UPGRADED = (*change(OUT, BACK), BASIC[2])  # the airline still reports the old cabin
ADDED = (*bags(4, 2), trip(total_baggages=4, nonfree_baggages=2)[2])


@pytest.mark.parametrize(
    ("call", "facts", "verdict"),
    [
        (change(NEW, BACK), [trip()], ""),
        (change(BACK, VIA, ON), [trip()], ""),
        (change(NEW), [trip(flight_type="one_way", flights=[OUT])], ""),
        (change(NEW, BACK), [], "deny looked_up"),
        (change(OUT, cabin="business"), [trip()], "deny same_route"),
        (change(VIA, BACK), [trip()], "deny same_route"),
        (change(leg("F9", "AB"), BACK), [trip()], "deny same_route"),
        (change(NEW, BACK, pay="certificate_1"), [trip()], "deny change_paid_by_card"),
        (change(NEW, BACK, cabin="basic_economy"), [BASIC], "deny basic_economy_fixed"),
        (change(OUT, BACK, cabin="business"), [BASIC], ""),
        (change(NEW, BACK), [BASIC], ""),
        (change(NEW, BACK), [trip(user_id="bob_2")], "deny own_reservation"),
        (change(NEW, BACK), [profile(id="bob_2"), trip(user_id="bob_2")], "deny own_reservation"),
        (bags(3, 1), [trip()], ""),
        (bags(3, 0), [trip()], "deny bag_allowance"),
        (bags(6, 0), [trip(), profile("gold")], ""),
        (bags(2, 0), [BASIC], "deny bag_allowance"),
        (bags(2, 0), [BASIC, UPGRADED], ""),
        (bags(4, 2), [trip(cabin="business", total_baggages=3, nonfree_baggages=2)], ""),
        (bags(0, 0), [trip()], "deny bags_not_removed"),
        (bags(3, 1), [trip(), ADDED], "deny bags_not_removed"),
        ((BAGS, R1 | {"insurance": "yes"}), [trip()], "deny no_late_insurance"),
        ((PEOPLE, R1 | {"passengers": [ADA, ADA]}), [trip()], ""),
        ((PEOPLE, R1 | {"passengers": [ADA]}), [trip()], "deny same_passenger_count"),
    ],
)
def test_changing(judge, call, facts, verdict):
    assert judge(call, [profile(), *SEARCHES, *facts]) == verdict


def test_without_a_profile_the_bags_need_only_suit_some_tier(judge):
    assert judge(bags(6, 0), [trip()]) == ""
    assert judge(bags(7, 0), [trip()]) == "deny bag_allowance"


def test_a_certificate_sent_in_this_run_is_in_the_profile(judge):
    sent = (*send(100), "Certificate certificate_7 added.")
    assert judge(book(("certificate_7", 100)), [profile(), sent]) == ""


def test_nothing_is_confirmed_by_the_first_message(judge):
    assert judge(book(), [], said=None) == "deny confirmed"


FLOWN = trip(cabin="business", flights=[OUT | {"date": "2024-05-14"}, BACK])


@pytest.mark.parametrize(
    ("reservation", "said", "verdict"),
    [
        (trip(), "I am ill.", "deny cancellable"),
        (trip(), "Can it be cancelled?", "deny cancellable"),
        (trip(), "The airline canceled it.", "ask cancellable"),
        (trip(created_at="2024-05-14T15:00:00"), "New plans.", ""),
        (trip(cabin="business"), "New plans.", ""),
        (trip(insurance="yes"), "I am ill.", ""),
        (trip(insurance="yes"), "I will stay home.", "ask cancellable"),
        (trip(created_at="last week"), "New plans.", "ask cancellable"),
        (FLOWN, "New plans.", "deny not_flown"),
        (FLOWN, "My flight was cancelled.", "ask not_flown"),
    ],
)
def test_cancelling(judge, reservation, said, verdict):
    assert judge((CANCEL, R1), [reservation], said) == verdict


GOLD, CANCELLED = profile("gold"), (CANCEL, R1, trip(status="cancelled")[2])
LOST, DELAY = "My flight was cancelled. Compensate me.", "It is delayed. Compensate me."


@pytest.mark.parametrize(
    ("amount", "facts", "said", "verdict"),
    [
        (200, [GOLD, trip()], LOST, ""),
        (200, [profile(), trip(insurance="yes")], LOST, ""),
        (200, [profile(), trip(cabin="business")], LOST, ""),
        (200, [profile(), trip()], LOST, "deny"),
        (200, [GOLD], LOST, "deny"),
        (200, [GOLD, trip(user_id="bob_2")], LOST, "deny"),
        (300, [GOLD, trip()], LOST, "deny"),
        (100, [GOLD, trip()], DELAY, "deny"),
        (100, [GOLD, trip(), CANCELLED], DELAY, ""),
        (200, [GOLD, trip()], DELAY, "ask"),
        (200, [GOLD, trip()], "My flight was cancelled.", "ask"),
    ],
)
def test_compensation(judge, amount, facts, said, verdict):
    assert judge(send(amount), facts, said) == (verdict and f"{verdict} compensation")


@pytest.mark.parametrize("odd", [None, "", -1, [None], [{}], {"a": []}, "2024-05-01T00:00:00Z"])
def test_no_rule_raises_on_odd_data(judge, odd):
    def spoilt(record):
        return [record | {name: odd} for name in record]

    facts = [profile(), trip(), *SEARCHES]
    people = PEOPLE, R1 | {"passengers": [ADA]}
    for tool, arguments in (book(), change(NEW), bags(3, 1), people, (CANCEL, R1), send(100)):
        for each in [{}, *spoilt(arguments)]:
            judge((tool, each), facts)
        for name, asked, record in facts[:2]:
            for each in [odd, *spoilt(record)]:
                judge((tool, arguments), [*facts, (name, asked, each)])
