"""`interlock demo`: a refund agent, a real ledger, and the faults that make agents pay twice."""

from interlock.demo.main import run_demo
from interlock.demo.screen import Screen

__all__ = ["Screen", "run_demo"]
