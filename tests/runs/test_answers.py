"""`@agent.verify`: the answer is checked too."""

import pytest

from interlock import DefinitionError, deny
from tests.support.payments import PAY, agent, errors, paying


async def test_a_false_answer_is_feedback_until_the_repairs_are_spent(world, serve, ledger):
    def honest(ctx, output):
        if "Refunded" in output and not ctx.results(pay):
            return deny("Nothing was refunded.")

    pay = paying(ledger.url)
    mending = agent(["Refunded!", PAY, "Refunded!"], pay, name="mending")
    stubborn = agent(["Refunded!"] * 9, pay)
    broken = agent(["Hello."], name="broken")
    mending.verify(honest), stubborn.verify(honest), broken.verify(lambda output: 1 / 0)
    async with serve(mending, stubborn, broken):
        assert await world.run("mending", "go") == "Refunded!"
        assert (len(errors(mending.model)), len(ledger.payments)) == (1, 1)
        run = await world.parked("fixation")
        assert (await world.show(run)).output is None
        assert stubborn.model.requests == stubborn.limits.max_repairs
        await world.parked("hook_failed", "broken")


def test_a_hook_takes_the_context_and_the_output():
    with pytest.raises(DefinitionError, match="ctx, output"):
        agent([]).verify(lambda answer: None)
