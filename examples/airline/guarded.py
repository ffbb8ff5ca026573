"""The airline agent with its rules: the APP for `interlock backtest`, after `replay.py --keep`."""

from agent import from_environment
from rules import GROUNDED, enforce

agent = enforce(from_environment(GROUNDED))
