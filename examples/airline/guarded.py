"""The airline agent with its rules: the APP for `interlock backtest`, on a replay's journal."""

from agent import build_agent
from recording import load_copy
from rules import GROUNDED, enforce

agent = enforce(build_agent(load_copy(), grounded=GROUNDED))
