"""`python worker.py [APP]` is `interlock worker APP`, with the quickstart as the default."""

import sys
from pathlib import Path

from interlock.cli import main

if __name__ == "__main__":
    main(["worker", *(sys.argv[1:] or [str(Path(__file__).parent / "examples/quickstart.py")])])
