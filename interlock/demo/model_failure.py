"""Why the demo's model gave no reply, and what to do about it."""

from interlock.client import DeadLetter


def explain(letter: DeadLetter) -> str:
    snapshot = letter.snapshot
    error = snapshot["error"] or {}
    ending = snapshot["attempts"][-1]["ending"] if snapshot["attempts"] else None
    lines = [
        f"The model {snapshot['model']} failed: {error.get('message') or snapshot['detail']}",
        _advice(ending, error.get("type"), error.get("status") or 0),
        "Without --model, the demo uses a scripted one.",
    ]
    return "\n".join(line for line in lines if line)


def _advice(ending: str | None, type: str | None, status: int) -> str | None:
    """None unless the failure shows its cause: a guess would send the user the wrong way."""
    if ending == "timeout" or type == "ModelRequestTimeout":
        return (
            "It did not finish a reply in time: it is too slow, or it does not stop writing. "
            "Use a faster model, or limit the length of replies on its server."
        )
    if type == "ModelQuotaExceededError":
        return "The account has no quota or credit left."
    if status in (401, 403):
        return "The server refused the API key."
    if status == 404:
        return "The server has no such model or route. Check the model's name and the base URL."
    if status == 429:
        return "The server limits the rate of requests. Try again later."
    if status >= 500:
        return "The fault is the server's. Read its log, or try again later."
    if type == "ModelConnectionError":
        return "The connection failed. Check that the server is running, and its address."
    return None
