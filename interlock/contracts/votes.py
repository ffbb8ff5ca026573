"""Counting the votes for an approval. Migration 0006 has the same count, for older releases."""

from collections.abc import Collection, Sequence

from interlock.contracts.folding import fold
from interlock.contracts.verdicts import ApprovalRow, Question, StoredVote

A_ROLE = 'a name such as "finance", of up to 100 printable characters with no space at either end'
# The role of a run's own user, for a confirmation. Nobody else can be given it.
USER = "(user)"


def is_role(name: object) -> bool:
    if not isinstance(name, str) or name == USER:
        return False
    return 0 < len(name) <= 100 and name.isprintable() and name == name.strip()


def has_terms(question: Question) -> bool:
    """Whether it takes more than anybody's yes to any edit, which is all that 0.1.0 knows."""
    return bool(question.keys() & {"approvers", "role", "editable"})


def may_answer(question: Question, roles: Collection[str]) -> bool:
    """A user's confirmation is no approval."""
    return question["role"] in roles if "role" in question else USER not in roles


def confirmations(questions: Sequence[Question]) -> list[Question]:
    return [each for each in questions if each.get("role") == USER]


def missing(question: Question, votes: Sequence[StoredVote]) -> int:
    given = sum(may_answer(question, vote["roles"]) for vote in votes)
    return max(question.get("approvers", 1) - given, 0)


def unmet(questions: Sequence[Question], votes: Sequence[StoredVote]) -> list[Question]:
    return [each for each in questions if missing(each, votes)]


def names(votes: Sequence[StoredVote]) -> list[str]:
    return [vote["by"] for vote in votes]


def editable(questions: Sequence[Question]) -> list[str] | None:
    """The arguments that every question lets an approver change. None is all of them."""
    limits = [set(each["editable"]) for each in questions if "editable" in each]
    return sorted(set.intersection(*limits)) if limits else None


def standing(earlier: list[Question], today: list[Question]) -> list[Question]:
    """What a call that was asked about must answer. No edit or deploy lowers what that takes."""
    kept = [x for x in earlier if has_terms(x) and not any(_replaces(new, x) for new in today)]
    return [*today, *kept] if today else earlier


def _replaces(new: Question, old: Question) -> bool:
    return (
        new["rule"] == old["rule"]
        and new.get("approvers", 1) >= old.get("approvers", 1)
        and old.get("role") in (None, new.get("role"))
        and new["not_by_requester"] >= old["not_by_requester"]
        and editable([new, old]) == editable([new])
    )


def bars_requester(questions: Sequence[Question]) -> bool:
    return any(each["not_by_requester"] for each in questions)


def bars(questions: Sequence[Question], person: str, requesters: Collection[str]) -> bool:
    return bars_requester(questions) and fold(person) in map(fold, requesters)


def carried(
    earlier: ApprovalRow, questions: list[Question], requesters: Collection[str]
) -> list[StoredVote]:
    """The votes that a call keeps when it is asked about again.

    Only an editor's, and not if that would settle a question which they were not shown, or count
    towards one which they may not answer.
    """
    editor = earlier.votes or [] if earlier.edited else []
    vote = [each for each in editor if not bars(questions, each["by"], requesters)]
    left = unmet(questions, vote)
    return vote if left and all(x in left or x in earlier.reasons for x in questions) else []


def outstanding(
    approval: ApprovalRow, raised: list[Question], requesters: Collection[str]
) -> tuple[list[Question], list[StoredVote]]:
    """What a call is asked after a vote whose edit raised these questions, and who has answered."""
    questions = standing(approval.questions, raised)
    if all(each in approval.reasons for each in questions):
        return questions, approval.votes or []
    return questions, carried(approval, questions, requesters)


def people(count: int, role: str | None) -> str:
    if role == USER:
        return "the user's confirmation"
    return f"{count} approver{'s' * (count != 1)}" + (f" with the role {role}" if role else "")


def in_words(questions: Sequence[Question], votes: Sequence[StoredVote]) -> str:
    """Who has yet to vote."""
    each = (people(missing(x, votes), x.get("role")) for x in unmet(questions, votes))
    return " and ".join(dict.fromkeys(each))
