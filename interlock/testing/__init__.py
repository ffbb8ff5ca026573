"""Test your agents on real servers, with a scripted model and under faults."""

from interlock.testing.harness import Harness
from interlock.testing.scripted import ScriptedModel, answer, call
from interlock.testing.sweep import Sweep, Trial

__all__ = ["Harness", "ScriptedModel", "Sweep", "Trial", "answer", "call"]
