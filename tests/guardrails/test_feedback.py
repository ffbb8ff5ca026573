"""Feedback names the next thing to do."""

import json
from typing import Annotated

from pydantic import BaseModel
from pydantic_ai import PromptedOutput

from interlock import Agent, GroundedIn, Sensitive, tool
from interlock.testing import ScriptedModel, answer, call


class Note(BaseModel):
    text: Sensitive[str]


def messages(model):
    told = [json.loads(each) if isinstance(each, str) else each for each in model.heard[1:]]
    return [each["message"] for each in told]


async def test_a_model_is_sent_to_a_read_for_a_missing_value_and_never_to_a_write(world, serve):
    @tool(effect="read")
    def find() -> str:
        return "A1"

    @tool
    def create() -> str:
        return "A2"

    @tool
    def pay(id: Annotated[str, GroundedIn(create, find)]) -> None: ...

    @tool
    def undo(id: Annotated[str, GroundedIn(create)]) -> None: ...

    model = ScriptedModel([call("pay", id="A1"), call("undo", id="A2"), "No."])
    async with serve(Agent("agent", model=model, tools=[find, create, pay, undo])):
        await world.run("agent", "go")
    to_read, to_nothing = messages(model)
    assert to_read == "Call find first. Then call pay again."
    assert "create" not in to_nothing


async def test_an_answer_in_prose_is_quoted_to_the_model_and_not_to_the_audit(world, serve):
    by_tool = ScriptedModel(["The code is hush-hush.", answer(text="Done.")])
    by_text = ScriptedModel(["The code is hush-hush.", '{"text": "Done."}'])
    async with serve(
        Agent("tool", model=by_tool, output_type=Note),
        Agent("text", model=by_text, output_type=PromptedOutput(Note)),
    ):
        await world.run("tool", "go", id="prose")
        await world.run("text", "go")
    [message] = messages(by_tool)
    assert "final_result" in message and message.endswith("The code is hush-hush.")
    assert "hush" not in str(await world.events("prose"))
    [message] = messages(by_text)
    assert "final_result" not in message and "only JSON" in message
