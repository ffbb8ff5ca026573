"""The CPU time of grounding 300 values against large evidence: python -m benchmarks.grounding"""

import json
import random
import statistics
import time
from datetime import UTC, datetime
from decimal import Decimal

from pydantic import TypeAdapter, ValidationError

from interlock import Grounded
from interlock.contracts.transcript import VerifiedResult
from interlock.guardrails.grounding import Evidence, against

BYTES, ROWS, EACH, ROUNDS = 1_000_000, 18_000, 50, 5
VALUES = TypeAdapter(list[Grounded[Decimal | str]])
LATIN = [a + b + c for a in "bcdfghklmnprst" for b in "aeiou" for c in ("n", "ra", "lle", "sted")]
HAN = [chr(code) for code in range(0x6C00, 0x6D00)]


def rows(rng, count, words=LATIN, space=" "):
    return [
        {
            "id": f"ORD-{n:06}",
            "cents": 2 * rng.randrange(10**6),
            "payee": space.join(rng.choices(words, k=3)),
        }
        for n in range(count)
    ]


def wanted(rng, among, space=" "):
    """Numbers, ids and phrases: 150 that are there and 150 that are not."""
    there, payees = rng.sample(among, EACH), {row["payee"] for row in among}
    found = [v for row in there for v in (Decimal(row["cents"]), row["id"], row["payee"])]
    absent = [v for row in there for v in (Decimal(row["cents"] + 1), row["id"][:-1])]
    # The costliest miss: each word is there, but not in this order.
    words = sorted({word for each in payees for word in (each.split() if space else each)})
    absent += [space.join(rng.choices(words, k=5)) for _ in there]
    return found, absent


def prose(rng, line, words=LATIN, space=" "):
    lines, size, made = [], 0, rows(rng, 40_000, words, space)
    while size < BYTES:
        lines.append(line.format(**made[len(lines)]))
        size += len(lines[-1].encode())
    return ["".join(lines)], [], *wanted(rng, made[: len(lines)], space)


def results(rng, pages):
    made, size, now = rows(rng, ROWS), ROWS // pages, datetime.now(UTC)
    texts = [json.dumps(made[start : start + size]) for start in range(0, ROWS, size)]
    return (
        [],
        [VerifiedResult("orders", "{}", text, "", now, "", 0) for text in texts],
        *wanted(rng, made),
    )


def repeated(rng, unit):
    text = f"{rng.random()} " + unit * (BYTES // len(unit))
    absent = [(unit * n).strip() + " " + text.split()[0] for n in range(1, 101)]
    absent += [unit.strip() * n for n in range(2, 102)]
    return [text], [], [], absent + [Decimal("1" * n) for n in range(1, 101)]


CASES = {
    "1 MB of input": lambda rng: prose(rng, "Pay {cents:,} to {payee} for {id}.\n"),
    "1 MB of Chinese input": lambda rng: prose(rng, "请给{payee}转{cents}元订单{id}。", HAN, ""),
    "18,000 rows in one result": lambda rng: results(rng, 1),
    "18,000 rows in 180 results": lambda rng: results(rng, 180),
    "1 MB of one digit": lambda rng: repeated(rng, "1"),
    "1 MB of one short word": lambda rng: repeated(rng, "a "),
}


def measure(said, facts, found, absent):
    began, refused = time.process_time(), []
    try:
        with against(Evidence(said, facts)):
            VALUES.validate_python([*found, *absent], strict=True)
    except ValidationError as error:
        refused = [problem["input"] for problem in error.errors()]
    took = time.process_time() - began
    if refused != absent or len(found) + len(absent) != 6 * EACH:
        raise SystemExit("Grounding gave a wrong answer, which voids the measurement.")
    return took


def main():
    print("| Evidence | First call, CPU ms | A further call |\n|---|---|---|")
    for name, make in CASES.items():
        # Each round has new evidence, so that its first call finds no index.
        cases = (make(random.Random(f"{name} {seed}")) for seed in range(ROUNDS))
        times = [(measure(*case), measure(*case)) for case in cases]
        first, again = (1000 * statistics.median(each) for each in zip(*times, strict=True))
        print(f"| {name} | {first:.0f} | {again:.0f} |")


if __name__ == "__main__":
    main()
