import json

from hypothesis import given
from hypothesis import strategies as st

from interlock.contracts.transcript import Entry, Role
from interlock.core import compaction

# For each turn: how many calls, how long their results are, and whether the user speaks after it.
TURNS = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 500), st.booleans()), max_size=12)


@given(TURNS, st.lists(st.floats(0, 1), max_size=12))
def test_only_whole_turns_are_left_out(turns, shares):
    transcript, summary = [Entry(Role.USER, None, '"input"')], None
    for step, (count, size, speaks) in enumerate(turns):
        transcript.append(Entry(Role.MODEL, None, json.dumps([step, count])))
        transcript += [Entry(Role.TOOL, n, json.dumps([step, "x" * size])) for n in range(count)]
        transcript += [Entry(Role.USER, None, json.dumps(f"message {step}"))] * speaks
        before = compaction.window(transcript, summary)
        if step < len(shares) and (cut := compaction.next_cut(transcript, summary, shares[step])):
            summary = Entry(Role.SUMMARY, None, compaction.summarise(transcript, cut, []))
            transcript.append(summary)
            assert len(replies(compaction.window(transcript, summary))) < len(replies(before))

        shown = compaction.window(transcript, summary)
        answered = [json.loads(entry.body)[0] for entry in shown if entry.role == Role.TOOL]
        assert answered == [at for at, count in replies(shown) for _ in range(count)]
        assert [at for at, _ in replies(shown)] == list(range(step + 1))[-len(replies(shown)) :]
        latest = [entry for entry in transcript if entry.role == Role.USER][-1]
        assert shown[0] is transcript[0] and latest in shown
        assert all(entry.role != Role.SUMMARY for entry in shown)


def replies(shown):
    return [json.loads(entry.body) for entry in shown if entry.role == Role.MODEL]


def test_the_note_is_bounded_and_accounts_for_every_write():
    writes = [("pay", json.dumps({"order": n}), "x" * 1000) for n in range(1000)]
    note = json.loads(compaction.summarise([Entry(Role.USER, None, '""')], 1, writes))["note"]
    listed = note.count('{"order"')
    assert len(note) < 2500 and '{"order": 999}' in note and f"pay, {1000 - listed} times" in note
