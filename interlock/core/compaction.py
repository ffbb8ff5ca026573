"""Leaving old turns out of a model's request. The transcript itself loses nothing.

A turn is a reply of the model and all that follows it before the next, so a cut between turns never
parts a call from its result. A summary entry fixes a cut, so that later requests begin alike.
"""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from interlock.contracts.attachments import AttachmentInfo
from interlock.contracts.transcript import Entry, Role
from interlock.text import clip, dumps

_CHARS_A_TOKEN = 3  # on the safe side for JSON
_LEAST_NOTE = 2000
# Guesses. Providers scale an image down, and count a document by its pages.
_IMAGE_TOKENS = 2000
_BYTES_A_TOKEN = 50

Write = tuple[str, str, str]  # tool, arguments, result


def window(transcript: Sequence[Entry], summary: Entry | None) -> Sequence[Entry]:
    """What the model is shown: the input, the note, the last message before the cut, the rest."""
    if summary is None:
        return transcript
    about = json.loads(summary.body)
    note = Entry(Role.FEEDBACK, None, dumps(about["note"]))
    message = [transcript[about["message"]]] if about["message"] else []
    return [transcript[0], note, *message, *_kept(transcript, about["cut"])]


def tokens(shown: Sequence[Entry], measured: int) -> int:
    """The size of the next request. `measured` is that of the last one and its reply, or 0."""
    chars = 0
    for entry in reversed(shown):
        if measured and entry.role == Role.MODEL:
            break
        chars += _chars(entry)
    return measured + chars // _CHARS_A_TOKEN


def file_tokens(file: AttachmentInfo) -> int:
    """A guess, which stands only until the provider has measured a request with the file."""
    if file.is_text:
        return file.size // _CHARS_A_TOKEN
    if file.media_type.startswith("image/"):
        return _IMAGE_TOKENS
    return max(file.size // _BYTES_A_TOKEN, _IMAGE_TOKENS)


def next_cut(transcript: Sequence[Entry], summary: Entry | None, share: float) -> int | None:
    """The place that keeps at most this share of the turns' text, or else the last turn alone."""
    cut = json.loads(summary.body)["cut"] if summary else 0
    turns = [at for at in range(cut, len(transcript)) if transcript[at].role == Role.MODEL]
    if len(turns) < 2:
        return None
    left = _size(transcript, turns[0], len(transcript))
    room = share * left
    for begin, end in pairwise(turns):
        left -= _size(transcript, begin, end)
        if left <= room:
            return end
    return turns[-1]


def summarise(transcript: Sequence[Entry], cut: int, writes: Sequence[Write]) -> str:
    """The body of a summary entry. `writes` are those before the cut, oldest first."""
    room = max(_size(transcript, cut, len(transcript)), _LEAST_NOTE)
    lines: list[str] = []
    for tool, arguments, result in reversed(writes):
        line = f"- {tool} {clip(arguments, 400)} returned {clip(result, 200)}"
        if (room := room - len(line)) < 0:
            break
        lines.insert(0, line)
    earlier = Counter(tool for tool, _, _ in writes[: len(writes) - len(lines)])
    note = ["Earlier turns are left out here, to save room."]
    if writes:
        note += ["These writes were made in them. They are done: do not repeat them."]
        note += [f"- {tool}, {count} times" for tool, count in earlier.items()] + lines
    message = max((at for at in range(cut) if transcript[at].role == Role.USER), default=0)
    return dumps({"cut": cut, "message": message, "note": "\n".join(note)})


def _kept(transcript: Sequence[Entry], begin: int, end: int | None = None) -> list[Entry]:
    return [entry for entry in transcript[begin:end] if entry.role != Role.SUMMARY]


def _size(transcript: Sequence[Entry], begin: int, end: int) -> int:
    return sum(map(_chars, _kept(transcript, begin, end)))


def _chars(entry: Entry) -> int:
    return len(entry.body) + _CHARS_A_TOKEN * sum(map(file_tokens, entry.attachments))
