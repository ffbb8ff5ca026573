"""A contender's worker process. It takes requests as lines of JSON, and ends when they do."""

import asyncio
import json
import os
import sys
import time
import traceback
from collections.abc import Awaitable
from importlib import import_module
from typing import Any

from benchmarks import script
from benchmarks.contenders import Runner, Setup, module_of


async def _outcome(run: Awaitable[str]) -> dict[str, str]:
    try:
        return {"output": await run}
    except Exception as error:
        traceback.print_exc()
        return {"error": type(error).__name__, "reason": str(getattr(error, "reason", ""))}


async def _answer(runner: Runner, prompts: dict[str, str | None]) -> dict[str, Any]:
    """Start the runs at once. One with no prompt is resumed."""
    began = time.perf_counter()
    runs = [runner.run(id, text) if text else runner.resume(id) for id, text in prompts.items()]
    outcomes = await asyncio.gather(*map(_outcome, runs))
    seconds = time.perf_counter() - began
    answer = {"outcomes": outcomes, "seconds": seconds, "tally": dict(script.tally)}
    answer["spans"] = list(script.spans)
    answer["gaps"] = list(script.gaps)
    script.gaps.clear()
    script.tally.clear()
    script.spans.clear()
    return answer


async def main(setup: Setup) -> None:
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # whatever a library prints goes to the log
    requests = asyncio.StreamReader(limit=2**26)
    await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(requests), sys.stdin
    )
    async with import_module(module_of(setup.contender)).serve(setup) as runner:

        async def respond(line: bytes) -> None:
            print(json.dumps(await _answer(runner, json.loads(line))), file=answers)

        print("{}", file=answers)
        async with asyncio.TaskGroup() as tasks:
            async for line in requests:
                tasks.create_task(respond(line))
            os._exit(0)  # the harness is gone, and some runs never end


if __name__ == "__main__":
    asyncio.run(main(Setup(**json.loads(os.environ["BENCHMARK_SETUP"]))))
