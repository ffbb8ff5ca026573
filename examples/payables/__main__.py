"""Plays the whole process on new servers, and checks the bank's and the ERP's own counts."""

import asyncio
import os
import sys
from datetime import UTC, datetime, timedelta
from tempfile import TemporaryDirectory

from interlock.embedded import Stack

from .office import Office, invoice, office
from .story import Story, euros

CENTS = 18_400_00


async def play(here: Office) -> bool:
    story, now = Story(here), datetime.now(UTC)
    print(f"The model is {os.environ.get('MODEL') or 'scripted'}.")

    print("\n1. An invoice arrives. It is due in 30 days, and names a cost centre that is closed.")
    await story.follow(invoice(CENTS, now + timedelta(days=30), "CC-410"), story.bring_forward)

    print(
        "\n2. The supplier corrects the cost centre. The invoice has the same number, and is due."
    )
    await story.follow(invoice(CENTS, now, "CC-420"), story.approve)

    print("\n3. What the bank and the ERP counted")
    bank, erp = here.bank, here.erp
    transfers = [*bank.transfers.values()]
    early = [each for each in transfers if each.received_at < story.due]
    counts = [
        ("Transfers, each under its own key", [each.id for each in transfers], ["T-1", "T-2"]),
        ("Transfers before the due date", len(early), 0),
        ("Voided", [*bank.voids.values()], ["T-1"]),
        ("Paid out", euros(bank.paid_out), euros(CENTS)),
        ("Bookings rejected", [each.transfer_id for each in erp.rejected], ["T-1"]),
        ("Booked", [each.transfer_id for each in erp.bookings.values()], ["T-2"]),
        ("Sum booked", euros(sum(each.cents for each in erp.bookings.values())), euros(CENTS)),
        ("Bad webhooks and votes that were accepted", story.wrongly_accepted, 0),
    ]
    for name, found, expected in counts:
        shown = ", ".join(found) or "none" if isinstance(found, list) else found
        print(
            f"   {name}: {shown}" + ("" if found == expected else f"  WRONG, expected {expected}")
        )
    return all(found == expected for _, found, expected in counts)


async def main(stack: Stack) -> bool:
    async with office(stack.temporal_address, stack.database_url) as here:
        return await play(here)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Stack(folder) as stack:
        right = asyncio.run(main(stack))
    print("\nThe invoice is paid once and booked once." if right else "\nThe counts are wrong.")
    sys.exit(0 if right else 1)
