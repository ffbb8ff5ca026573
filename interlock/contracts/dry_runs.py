"""What a dry run stores in place of a write's result, and how it fails."""

from interlock.text import dumps

# The result of a write that has no `simulate` hook. It is no fact, so it grounds nothing.
NOT_SENT = dumps(
    {
        "dry_run": True,
        "note": "This is a dry run, so the call was allowed but not sent. Go on as if it had "
        "succeeded, and do not repeat it.",
    }
)
SIMULATION = "simulation"  # the dependency of an attempt that reaches no target
EVALUATION_STOPPED = ("Terminated", "The evaluation was stopped.")  # how its open runs end
CEILING = "ceiling"  # the budget that all the runs of one evaluation share

# The types of its failures.
WOULD_PARK = "WouldPark"
UNRECORDED_READ = "UnrecordedRead"
CEILING_REACHED = "CeilingReached"
