"""Plays the story on new servers, and checks the bank's own counts."""

import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from interlock.embedded import Stack

from .bank import Bank
from .processes import HERE, start_all
from .scripted import ScriptedModel
from .story import Story


def main() -> bool:
    print("The model is scripted. The requests and the payments are counted by the bank.")
    with ExitStack() as exits:
        enter = exits.enter_context
        folder = Path(enter(TemporaryDirectory()))
        stack, bank, model = enter(Stack(folder / "stack")), enter(Bank()), enter(ScriptedModel())
        processes = start_all(exits, folder, stack.environ, bank.url, model.url)
        return Story(bank, model, *processes).play()


if __name__ == "__main__":
    if not (HERE / "node_modules").exists():
        sys.exit(f"The MCP host needs its packages. Run `npm install --prefix {HERE}`.")
    right = main()
    print("\nEach agent paid each refund once." if right else "\nThe counts are wrong.")
    sys.exit(0 if right else 1)
