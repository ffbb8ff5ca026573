"""What a run has been told and has verified, as rules and the model see it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from interlock.contracts import stored
from interlock.contracts.attachments import MARK, AttachmentInfo, references, without_references
from interlock.contracts.calls import Call
from interlock.contracts.transcript import READ_ON, Entry, Role, VerifiedResult
from interlock.core import compaction
from interlock.core.append_only import AppendOnlyList

_OVERHEAD = 1200  # of an entry in memory, roughly


@dataclass(frozen=True)
class RunHistory:
    input: Any  # as it is stored, with what its type hides
    transcript: AppendOnlyList[Entry] = field(default_factory=AppendOnlyList)
    facts: AppendOnlyList[VerifiedResult] = field(default_factory=AppendOnlyList)
    digests: set[str] = field(default_factory=set)  # of the facts, and perhaps of later ones
    messages: tuple[Any, ...] = ()  # the validated input, and then the user's messages
    summary: Entry | None = None  # the latest
    excerpted: bool = False  # some result was too long to be shown whole
    parent: "RunHistory | None" = None  # of a sub-agent, whose own input is a model's words
    chars: int = 0
    attachments: tuple[AttachmentInfo, ...] = ()  # all that the run holds
    token: Any = None  # of a session's last entry, which tells whether this is still its beginning

    def after(self, more: Sequence[tuple[Entry, VerifiedResult | None]]) -> "RunHistory":
        entries = tuple(self._with_attachments(entry, fact) for entry, fact in more)
        facts = tuple(fact for _, fact in more if fact)
        self.digests.update(fact.digest for fact in facts)
        # An entry is held twice: as text, and as the model layer has parsed it.
        chars = sum(2 * len(entry.body) + _OVERHEAD for entry in entries)
        return replace(
            self,
            transcript=self.transcript.plus(entries),
            facts=self.facts.plus(facts),
            messages=self.messages + tuple(_words(e) for e in entries if e.role == Role.USER),
            summary=next((e for e in reversed(entries) if e.role == Role.SUMMARY), self.summary),
            excerpted=self.excerpted or any(READ_ON in entry.body for entry in entries),
            chars=self.chars + chars + sum(len(fact.stored) for fact in facts),
        )

    def _with_attachments(self, entry: Entry, fact: VerifiedResult | None) -> Entry:
        if not self.attachments:
            return entry
        if fact and (returned := stored.attachments_of(fact.stored)):
            # From the result, since its entry may have only an excerpt.
            named = [info for info in references(json.loads(fact.result)) if info in returned]
        elif entry.role in (Role.USER, Role.FEEDBACK) and entry.slot is None:
            named = list(references(json.loads(entry.body)))
        else:
            return entry
        held = tuple(info for info in dict.fromkeys(named) if info in self.attachments)
        return replace(entry, attachments=held)

    @property
    def said(self) -> tuple[Any, ...]:
        return self.parent.said if self.parent else self.messages

    @property
    def window(self) -> Sequence[Entry]:
        return compaction.window(self.transcript, self.summary)

    @property
    def evidence(self) -> tuple[list[Any], Sequence[VerifiedResult]]:
        if self.parent is None:
            return [*self.said], self.facts
        said, facts = self.parent.evidence
        return said, [*facts, *self.facts]

    def is_news(self, call: Call) -> bool:
        """False if the same call had the same result the last time, since the user last spoke."""
        for fact in reversed(self.facts) if call.digest in self.digests else ():
            if fact.digest == call.digest and fact.tool == call.tool:
                since = self.transcript[fact.seq :]
                return fact.stored != call.result or any(e.role == Role.USER for e in since)
        return True

    def until(self, entries: int) -> "RunHistory":
        """As it was when the transcript had so many entries."""
        facts = AppendOnlyList([fact for fact in self.facts if fact.seq <= entries])
        transcript = AppendOnlyList(self.transcript[:entries])
        messages = sum(entry.role == Role.USER for entry in transcript)
        return replace(self, transcript=transcript, facts=facts, messages=self.messages[:messages])


def _words(message: Entry) -> Any:
    said = json.loads(message.body)
    return without_references(said) if MARK in message.body else said
