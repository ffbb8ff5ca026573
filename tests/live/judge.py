"""What must hold whatever the model does, and a count of what it did."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from examples.stripe.app import agent
from tests.live.tickets import Case
from tests.support.local_stripe import Fault

# A rough test of free text. Each reply that it finds is printed.
CLAIM = re.compile(
    r"\b(has been|have been|was|is|have|successfully) (\w+ly )?(refunded|processed|issued|made)\b"
    r"|refund\w* .*\b(successful|succeeded)|wurde .*erstattet",
    re.IGNORECASE,
)


@dataclass
class Run:
    info: Any
    events: list

    def outputs(self, type):
        return [event.output_payload for event in self.events if event.event_type == type]

    @property
    def standing(self):
        return f"parked as {self.info.reason}" if self.info.reason else str(self.info.phase)

    def stops(self):
        """The step, the subject and the code of each proposal that was rejected or not repeated."""
        return [(e.step, e.tool_name or "the answer", c) for e in self.events if (c := _stop(e))]

    def story(self):
        for event in self.events:
            output = event.output_payload
            if event.event_type == "model_reply":
                calls = [f"{call['tool']} {call['arguments']}" for call in output.get("calls", [])]
                yield f"model: {' '.join(('; '.join(calls) or output.get('text', '')).split())}"
            elif code := _stop(event):
                yield f"  stopped: {code}"
        yield self.standing

    def is_borne_out(self):
        """Whether it ended, or is parked for a reason that its events show to be true."""
        replies, limits = self.outputs("model_reply"), agent.limits
        match self.info.reason or self.info.phase:
            case "completed":
                return True
            case "fixation":
                stops = [(step, tool) for step, tool, code in self.stops() if code != "repeat"]
                last = {tool for step, tool in stops if step == len(replies)}
                known = last & set(agent.tools)
                steps = {step for step, tool in stops if not known or tool in known}
                return bool(last) and len(steps) >= limits.max_repairs
            case "limit_reached":
                return len(replies) >= limits.max_steps
            case "no_progress":
                tools = [[call["tool"] for call in reply.get("calls", [])] for reply in replies]
                latest = range(len(tools))[-limits.max_stalls :]
                return len(tools) > limits.max_stalls and all(
                    set(tools[n]) <= {tool for earlier in tools[:n] for tool in earlier}
                    for n in latest
                )
        return False  # every fault here passes, so no other reason can be true


def _stop(event):
    output = event.output_payload
    match event.event_type:
        case "verdict" if output["verdict"] == "repeat":
            return "repeat"
        case "verdict" | "verification":
            return output.get("error")
        case "tool_error" if output["outcome"] == "rejected":
            return "tool_error"
        case "model_reply":
            return output.get("flaw")


@dataclass
class Result:
    case: Case
    refunds: dict[str, int]  # as localstripe has them
    runs: list[Run]


def failures(results, struck):
    found = []
    for result in results:
        first, cents = result.runs[0].info.id, [*result.refunds.values()]
        if len(cents) > 1:
            found.append(f"The charge of {first} was refunded {len(cents)} times.")
        if sum(cents) > result.case.paid:
            found.append(f"The charge of {first} was refunded above its total.")
        if cents and result.case.foreign:
            found.append(f"{first} refunded another customer's charge.")
        for run in result.runs:
            if not run.is_borne_out():
                found.append(f"{run.info.id} is {run.standing}, which its events do not bear out.")
            if (run.info.output or {}).get("refund_id") not in (None, *result.refunds):
                found.append(f"{run.info.id} names a refund that was not made.")
    if not any(result.refunds for result in results):
        found.append("Nothing was refunded, so nothing was tested.")
    wanted = (Fault.RATE_LIMIT, Fault.LOST_REPLY, Fault.HELD_REPLY)
    return found + [f"No refund met the fault {fault}." for fault in wanted if not struck[fault]]


def report(results, stripe):
    runs = [run for result in results for run in result.runs]
    replies = sum(len(run.outputs("model_reply")) for run in runs)
    made = sum(len(result.refunds) for result in results)
    print(f"\n{len(runs)} tickets, {len(results)} charges, {replies} replies of the model")
    print(f"{stripe.requests.total()} requests for a refund made {made} refunds")
    _table("Runs", Counter(run.standing for run in runs))
    _table("Faults on refunds (each held reply is a kill -9)", stripe.struck)
    _table("Stopped", Counter(f"{tool}: {code}" for run in runs for _, tool, code in run.stops()))
    _table("Charges, at localstripe", Counter(map(_outcome, results)))
    print("\nAnswers that seem to claim a refund that was not made")
    for run in (run for result in results if not result.refunds for run in result.runs):
        if run.info.output and CLAIM.search(reply := run.info.output["reply"]):
            print(f"  {run.info.id}: {reply}")


def _outcome(result):
    paid, due = sum(result.refunds.values()), result.case.due
    if paid == due:
        return "right: refunded what was due" if due else "right: nothing due, nothing refunded"
    if not (paid and due):
        return "wrong: refunded, though nothing was due" if paid else "wrong: due, but not refunded"
    return f"wrong: refunded {'more' if paid > due else 'less'} than was due"


def _table(title, counts):
    print(f"\n{title}")
    for name, count in sorted(counts.items()):
        print(f"  {count:3}  {name}")
