"""Compare the writes of two replays of one file, conversation by conversation."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any


def differences(first: dict[str, Any], second: dict[str, Any]) -> list[str]:
    """The ids of the conversations whose writes, or whose order of writes, are not the same."""
    ours, theirs = first["applied"], second["applied"]
    return [id for id in ours | theirs if ours.get(id) != theirs.get(id)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs=2, type=Path, metavar="REPORT", help="of replay.py --json")
    paths = parser.parse_args().reports
    try:
        reports = [json.loads(path.read_bytes()) for path in paths]
        different = differences(*reports)
    except (OSError, ValueError, LookupError, TypeError) as error:
        parser.error(f"give two files that `replay.py --json` has printed ({error!r})")
    for id in different:
        print(id)
        for path, report in zip(paths, reports, strict=True):
            writes = [f"{tool} in reply {step}" for step, _, tool in report["applied"].get(id, [])]
            ending = report["unfinished"].get(id, "completed")
            words = f"{', '.join(writes) or 'no writes'}; {ending}"
            print(f"  {path}: {words if id in report['applied'] else 'not played'}")
    count = len(reports[0]["applied"] | reports[1]["applied"])
    print(f"{count - len(different)} of {count} conversations made the same writes.")
    return int(bool(different))


if __name__ == "__main__":
    sys.exit(main())
