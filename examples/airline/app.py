"""What the replay's workers serve: the agent without its rules. `workers.py` starts them."""

import os
import threading

from agent import build_agent
from recording import load_copy

agent = build_agent(load_copy(), os.environ["AIRLINE_MODEL_URL"], os.environ["AIRLINE_BACKEND_URL"])


def _exit_with_the_replay() -> None:
    os.read(0, 1)  # returns when the replay's end of the pipe closes, even after `kill -9`
    os._exit(1)


threading.Thread(target=_exit_with_the_replay, daemon=True).start()
