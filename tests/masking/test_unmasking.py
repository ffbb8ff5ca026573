import pytest
from hypothesis import given
from hypothesis import strategies as st

from interlock import Refused
from interlock.masking.mask import HIDDEN as X
from interlock.masking.unmasking import unmask

STORED = [{"to": "ann", "iban": "NL01", "cents": 1}, {"to": "bob", "iban": "NL02", "cents": 2}]
SHOWN = [each | {"iban": X} for each in STORED]
ANN, BOB = SHOWN


@pytest.mark.parametrize(
    ("edit", "shown", "stored", "expected"),
    [
        ([ANN, BOB | {"cents": 9}], SHOWN, STORED, [STORED[0], STORED[1] | {"cents": 9}]),
        ([BOB], SHOWN, STORED, STORED[1:]),
        ([BOB, ANN], SHOWN, STORED, STORED[::-1]),
        ([X, X, "new"], [X, X], ["a", "b"], ["a", "b", "new"]),
        ({"a": [X]}, {"a": [X]}, {"a": '["nested"]'}, {"a": ["nested"]}),
        ({"a": X, "b": 2}, {"a": X, "b": 1}, {"b": 1}, {"b": 2}),
        ({X: 2}, {X: 1}, {"NL01": 1}, {"NL01": 2}),
        (f"From {X}, to {X}!", f"{X} pays {X}", "NL01 pays NL02", "From NL01, to NL02!"),
        (f"Only {X}", f"{X} and {X}", "NL01 and NL01", "Only NL01"),
    ],
)
def test_a_mask_keeps_its_value(edit, shown, stored, expected):
    assert unmask(edit, shown, stored)[0] == expected


@pytest.mark.parametrize(
    ("edit", "shown", "stored"),
    [
        ([X], [X, X], ["a", "b"]),
        ([BOB | {"cents": 9}], SHOWN, STORED),
        ([BOB | {"cents": 8}, ANN | {"cents": 9}], SHOWN, STORED),
        ([ANN, BOB, ANN | {"to": "eve"}], SHOWN, STORED),
        ({"ibna": X}, {"iban": X}, {"iban": "NL01"}),
        (f"To {X}", f"{X} pays {X}", "NL01 pays NL02"),
        (f"{X}, {X}", f"{X} {X}", "NL 01 NL 02"),
        (f"{X}!", X, "NL01"),
    ],
)
def test_a_mask_that_could_be_another_value_is_refused(edit, shown, stored):
    with pytest.raises(Refused, match="stands for a hidden value"):
        unmask(edit, shown, stored)


# Pairs of what is stored and what is shown.
_LEAVES = st.text("abc", min_size=1).flatmap(
    lambda text: st.sampled_from([(text, text), (text, X), (f"<{text}>", f"<{X}>")])
)
_NESTS = st.recursive(
    _LEAVES,
    lambda inner: (
        st.lists(inner).map(lambda pairs: tuple([p[n] for p in pairs] for n in (0, 1)))
        | st.dictionaries(st.text("xyz"), inner).map(
            lambda pairs: tuple({name: p[n] for name, p in pairs.items()} for n in (0, 1))
        )
    ),
)


@given(_NESTS)
def test_posting_back_what_was_shown_changes_only_what_was_edited(pair):
    stored, shown = pair
    restored, _ = unmask({"kept": shown, "n": 2}, {"kept": shown, "n": 1}, {"kept": stored, "n": 1})
    assert restored == {"kept": stored, "n": 2}
