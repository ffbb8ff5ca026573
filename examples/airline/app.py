"""What the replay's workers serve. `workers.py` starts them and sets these variables."""

import os
import threading
from pathlib import Path

from agent import build_agent
from recording import CONVERSATIONS

agent = build_agent(
    CONVERSATIONS.validate_json(Path(os.environ["AIRLINE_CONVERSATIONS"]).read_bytes()),
    os.environ["AIRLINE_MODEL_URL"],
    os.environ["AIRLINE_BACKEND_URL"],
)


def _exit_with_the_replay() -> None:
    os.read(0, 1)  # returns when the replay's end of the pipe closes, even after `kill -9`
    os._exit(1)


threading.Thread(target=_exit_with_the_replay, daemon=True).start()
