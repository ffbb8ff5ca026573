"""What the replay's workers serve: the agent or the gateway. `workers.py` starts them."""

import os
import threading

from agent import build_agent, build_gateway
from recording import load_copy
from rules import GROUNDED, enforce

guarded, backend_url = os.environ.get("AIRLINE_GUARDED"), os.environ["AIRLINE_BACKEND_URL"]
grounded = GROUNDED if guarded else ()
if os.environ.get("AIRLINE_GATEWAY"):
    agent = build_gateway(load_copy(), backend_url, grounded)
else:
    agent = build_agent(load_copy(), os.environ["AIRLINE_MODEL_URL"], backend_url, grounded)
if guarded:
    enforce(agent)


def _exit_with_the_replay() -> None:
    os.read(0, 1)  # returns when the replay's end of the pipe closes, even after `kill -9`
    os._exit(1)


threading.Thread(target=_exit_with_the_replay, daemon=True).start()
