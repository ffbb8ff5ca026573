"""What the replay's workers serve: the agent without its rules. `workers.py` starts them."""

import os
import threading

from agent import from_environment

agent = from_environment()


def _exit_with_the_replay() -> None:
    os.read(0, 1)  # returns when the replay's end of the pipe closes, even after `kill -9`
    os._exit(1)


threading.Thread(target=_exit_with_the_replay, daemon=True).start()
