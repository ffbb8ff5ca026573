"""Try a prompt or a model on recorded runs, before it ships."""

from interlock.evaluation.comparison import EvaluatedRun, Evaluation, RunSummary
from interlock.evaluation.evaluator import Evaluator
from interlock.evaluation.records import recorded_dataset

__all__ = ["EvaluatedRun", "Evaluation", "Evaluator", "RunSummary", "recorded_dataset"]
