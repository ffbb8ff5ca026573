"""What `interlock doctor` reports."""

from typing import Literal

from pydantic import BaseModel


class Check(BaseModel):
    """One check that `doctor` made."""

    name: str
    status: Literal["ok", "failed", "skipped"]
    detail: str  # what was found. For a failure, that is the cause and the fix
