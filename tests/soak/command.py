"""What the commands share: a time limit, a folder for the logs, and the report."""

import asyncio
import json
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path


def main(trial, seconds, as_json):
    """Run `trial(folder)`, print its report, and exit non-zero if that lists any violation."""

    async def bounded():
        # As Ctrl-C does, so that workers and servers are stopped on the way out.
        for number in (signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, asyncio.current_task().cancel)
        async with asyncio.timeout(seconds):
            return await trial(folder)

    folder, began, passed = Path(tempfile.mkdtemp(prefix="interlock-soak-")), time.time(), False
    try:
        report = asyncio.run(bounded())
        passed = not report["violations"]
        report |= {"seconds": round(time.time() - began), "passed": passed}
        (folder / "report.json").write_text(json.dumps(report, indent=1))
        print(json.dumps(report) if as_json else "\n".join(_table(report)))
    finally:
        if passed:
            shutil.rmtree(folder)
        else:
            print(
                f"The report, the records, the logs and the servers' data are kept in {folder}",
                file=sys.stderr,
            )
    sys.exit(not passed)


def _table(report, indent=""):
    for name, value in report.items():
        label = indent + name.replace("_", " ")
        if value and isinstance(value, dict):
            yield label
            yield from _table(value, indent + "  ")
        elif value and isinstance(value, list):
            yield label
            yield from (f"{indent}  {line}" for line in value[:30])
        else:
            yield f"{label:<40}{'none' if value in ([], {}) else value!s:>8}"
