"""The end of a run: cancelling it, and reading its outcome."""

from sqlalchemy import Connection

from interlock.activities.runtime import Runtime, run_id
from interlock.core.machine import ENDED, Failure
from interlock.core.payloads import Conclusion, Report
from interlock.journal import children, messages, moves, views
from interlock.journal.run import Run


async def cancel(runtime: Runtime, _: object) -> Report:
    def stop(run: Run) -> Report:
        if run.state.phase not in ENDED:
            children.collect(run)
            moves.stop(run, "Cancelled", "The run was cancelled.")
        return Report(state=run.state)

    # At whatever position: an activity that was interrupted may have moved the run.
    return await runtime.journal.update(run_id(), stop, patience=3)


async def conclude(runtime: Runtime, execution: str, refused_a_message: bool) -> Conclusion:
    def read(db: Connection) -> Conclusion:
        run = Run.lock(db, run_id())
        if refused_a_message and run.row.execution != execution:
            message = f"Run {run.id} had ended, and cannot take the message. Start a new run."
            return Conclusion(failure=Failure(type="MessageRefused", message=message))
        info = views.run(db, run.id)
        result = {
            "output": info.output,
            "steps": info.steps,
            "usage": {"input_tokens": info.input_tokens, "output_tokens": info.output_tokens},
            "audit_head": run.head,
        }
        if refused := messages.refused(db, run.id):
            result["refused_messages"] = refused
        if info.failure:
            return Conclusion(failure=info.failure, head=run.head)
        return Conclusion(result=result, head=run.head)

    runtime.memories.forget(run_id())
    return await runtime.journal.transact(read, patience=3)
