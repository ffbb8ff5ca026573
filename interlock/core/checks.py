"""What `interlock doctor` reports."""

from typing import Literal

from pydantic import BaseModel


class Check(BaseModel):
    name: str
    status: Literal["ok", "failed", "skipped"]
    detail: str  # of a failure: the cause, and the fix
