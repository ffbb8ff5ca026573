"""Coverage-guided fuzzing, outside CI: python -m tests.fuzz [TARGET ...] [--seconds N]

The targets run side by side. A failing input is saved in the folder that is printed, and
`python -m tests.fuzz.engine TARGET FILE` runs it again.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TARGETS = ("arguments", "canonical", "grounding")


def start(target, seconds, folder):
    (corpus := folder / target).mkdir()
    for seed in range(100):  # a short input runs out of choices, and then takes each first one
        (corpus / str(seed)).write_bytes(random.Random(seed).randbytes(300))
    command = [sys.executable, "-m", "tests.fuzz.engine", target, corpus, "-timeout=30"]
    command += [f"-max_total_time={seconds}", "-max_len=600", f"-artifact_prefix={corpus}-"]
    with (folder / f"{target}.log").open("w") as log:
        return subprocess.Popen(command, stdout=log, stderr=log)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=TARGETS, help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=600)
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="interlock-fuzz-"))
    print(f"Logs and failing inputs: {folder}", flush=True)
    running = {target: start(target, options.seconds, folder) for target in options.targets}
    for target, process in running.items():
        process.wait()
        log = (folder / f"{target}.log").read_text(errors="replace")
        if process.returncode:
            print(f"{target} FAILED\n{log[-3000:]}")
        else:
            runs, seconds = re.findall(r"Done (\d+) runs in (\d+)", log)[-1]
            print(f"{target}: {int(runs):,} executions in {seconds} s, and no failure")
    sys.exit(any(process.returncode for process in running.values()))


main()
