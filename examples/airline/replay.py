"""Play recorded τ-bench conversations through Interlock, on servers that this command starts."""

import argparse
import asyncio
import json
import os
import shlex
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from faults import Faults
from recording import load
from score import in_words, score

from interlock import InterlockError


def main() -> int:
    options = _options()
    conversations = load(options.file)[: options.limit]
    faults = Faults(conversations, options.seed) if options.faults else Faults()
    # Takes seconds, which a mistyped command should not wait for.
    from rig import backtest, play, start

    way = {"gateway": options.gateway, "guarded": options.guarded}
    with start(conversations, faults, options.save, **way) as rig:
        report = asyncio.run(play(rig, conversations, options.concurrency))
        if options.backtest:
            changes = asyncio.run(backtest(conversations))
            applied, unfinished = rig.backend.applied, report["unfinished"]
            report["backtest"] = score(conversations, applied, changes, unfinished)
        print(json.dumps(report) if options.json else _in_words(report), flush=True)
        if options.keep:
            _keep(rig.stack.ui_url, rig.environ)
    return int(any(report[name] for name in ("duplicate_writes", "refused_requests", "failed")))


def _options() -> argparse.Namespace:
    def count(text: str) -> int:
        if not text.isdecimal() or int(text) < 1:
            raise argparse.ArgumentTypeError("give a whole number of 1 or more")
        return int(text)

    def new_folder(text: str) -> Path:
        # On an earlier replay's journal, every run would return its outcome and write nothing.
        if os.path.lexists(text):
            raise argparse.ArgumentTypeError(f"{text} exists. Name a new folder")
        return Path(text).absolute()

    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a JSON file of τ-bench trajectories")
    add("--faults", action="store_true", help="add 504s, 429s, lost acknowledgements and kills")
    add("--gateway", action="store_true", help="call a gateway, in place of running an agent")
    add("--guarded", action="store_true", help="enforce the policy's rules during the replay")
    add("--backtest", action="store_true", help="afterwards, try the policy's rules on the journal")
    add("--json", action="store_true", help="print the report as one JSON object")
    add("--seed", type=int, default=0, metavar="N", help="where the faults fall (default: 0)")
    add("--limit", type=count, metavar="N", help="play only the first N conversations")
    add("--concurrency", type=count, default=20, metavar="N", help="how many at once (default: 20)")
    add("--save", type=new_folder, metavar="FOLDER", help="leave the journal in this new folder")
    add("--keep", action="store_true", help="afterwards, leave the servers up until Ctrl-C")
    options = parser.parse_args()
    if options.backtest and (options.gateway or options.guarded):
        parser.error("--backtest scores an agent with no rules: leave out --gateway and --guarded")
    return options


def _in_words(report: dict[str, Any]) -> str:
    counts = {name: value for name, value in report.items() if isinstance(value, int | float)}
    counts |= {f"injected {name}": value for name, value in report["faults"].items() if value}
    return "\n".join(
        [f"{name.replace('_', ' '):<32}{value:>7}" for name, value in counts.items()]
        + [f"{id} {outcome}" for id, outcome in report["unfinished"].items()]
        + [f"refused: {why}" for why in report["refusals"]]
        + (["", in_words(report["backtest"])] if "backtest" in report else [])
    )


def _keep(ui_url: str, environ: dict[str, str]) -> None:
    exports = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in environ.items())
    with suppress(KeyboardInterrupt):
        print(f"Temporal UI: {ui_url}\n{exports}Ctrl-C stops it.", file=sys.stderr)
        signal.pause()


if __name__ == "__main__":
    for number in (signal.SIGTERM, signal.SIGHUP):  # clean up as for Ctrl-C
        signal.signal(number, signal.default_int_handler)
    try:
        sys.exit(main())
    except InterlockError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
