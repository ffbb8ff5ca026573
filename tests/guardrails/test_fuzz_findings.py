"""Arguments that the fuzzer's oracle (tests/fuzz) found to be read wrongly."""

import pytest
from pydantic import TypeAdapter

from interlock.guardrails import schema


@pytest.mark.parametrize(
    ("hint", "raw", "value"),
    [
        (int, "1869760370366116718.0", 1869760370366116718),
        (int, "1.234567890123e18", 1234567890123000000),
        (set[int], "[3436598156153947429.0]", {3436598156153947429}),
        (int | float, "1.00000000000000000001", 1.0),
    ],
)
def test_a_whole_number_keeps_its_digits(hint, raw, value):
    assert schema.validate(TypeAdapter(hint), raw) == value


@pytest.mark.parametrize(
    ("hint", "raw"),
    [
        (int, "5758594548340340252.126"),
        (int, "1e-400"),
        (dict[str, int], '{"cents": 1, "cents": true}'),
        (dict, '{"n": 9982943851654580874.0, "n": 9982943851654580874}'),
        (dict[str, str], '{"order": 0e23, "order": 0}'),
        (set[int], "[1, true]"),
    ],
)
def test_what_is_no_whole_number_is_not_taken_for_one(hint, raw):
    with pytest.raises(schema.Malformed):
        schema.validate(TypeAdapter(hint), raw)
