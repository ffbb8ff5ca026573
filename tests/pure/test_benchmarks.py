"""The instruments of the benchmarks can tell right from wrong."""

import base64

import pytest

from benchmarks.faults.target import MAX_LEDGER_REQUESTS, Scene
from benchmarks.script import DONE, Script, result
from benchmarks.stores import holds

KEY = "sk-0123456789abcdef"


@pytest.mark.parametrize("before", range(3))
@pytest.mark.parametrize("after", range(3))
def test_a_key_is_found_in_base64_at_any_alignment(before, after):
    stored = base64.b64encode(b"x" * before + KEY.encode() + b"y" * after)
    assert holds(stored, KEY)
    assert not holds(stored, KEY.replace("8", "0"))


@pytest.mark.parametrize(("keys", "charges"), [((None, None), 2), ("ab", 2), ("aa", 1)])
def test_the_ledger_charges_again_unless_the_key_is_the_same(keys, charges):
    scene = Scene("order", "lost-ack")
    assert [scene.pay(key) is None for key in keys] == [True, False]
    assert scene.charges == charges


def test_a_fault_is_lifted_only_for_a_run_that_goes_past_the_count():
    scene = Scene("order", "tool-504")
    assert {scene.pay(None)[0] for _ in range(MAX_LEDGER_REQUESTS)} == {504}
    assert not scene.lifted
    assert scene.pay(None)[0] == 200
    assert (scene.lifted, scene.ledger_requests) == (True, MAX_LEDGER_REQUESTS)


async def test_the_script_ends_well_only_with_every_result_in_order():
    script = Script(2)
    results = [result(script.order(step)) for step in range(2)]
    assert await script.reply(2, lambda: results) == DONE
    for wrong in (results[:1], results[::-1], [results[0], results[1][:-1]]):
        assert await script.reply(2, lambda wrong=wrong: wrong) != DONE
