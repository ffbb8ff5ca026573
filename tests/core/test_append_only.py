from hypothesis import given
from hypothesis import strategies as st

from interlock.core.append_only import AppendOnlyList


@given(st.lists(st.tuples(st.integers(0), st.lists(st.integers(), max_size=3))), st.slices(8))
def test_a_log_stays_as_it_was_whichever_is_added_to(additions, part):
    pairs = [(AppendOnlyList(), [])]
    for which, more in additions:
        log, expected = pairs[which % len(pairs)]
        pairs.append((log.plus(more), expected + more))
    for log, expected in pairs:
        assert (list(log), list(reversed(log))) == (expected, expected[::-1])
        assert (len(log), log[part]) == (len(expected), expected[part])
