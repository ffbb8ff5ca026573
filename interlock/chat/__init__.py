"""A FastAPI router that serves a conversational agent to stock chat front ends."""

from interlock.errors import MissingExtra

try:
    from interlock.chat.routes import router
except ModuleNotFoundError as error:
    if error.name not in ("fastapi", "starlette", "ag_ui"):
        raise
    raise MissingExtra("interlock.chat", "chat") from None

from interlock.chat.conversation import run_id

__all__ = ["router", "run_id"]
