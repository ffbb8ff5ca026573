"""A scripted model. It reads the fields of the PDF that it is sent, and makes one mistake."""

from decimal import Decimal

from interlock import Attachment
from interlock.testing import ScriptedModel, answer, call

from . import pdf


def invoice(heard) -> dict[str, str]:
    [file] = [part for part in heard[0] if isinstance(part, Attachment)]
    return pdf.read(file.data)


def look_up(heard):
    return call("get_order", order=invoice(heard)["Order"])


def pay(heard):
    fields = invoice(heard)
    return call(
        "transfer",
        invoice=fields["Invoice"],
        order=fields["Order"],
        iban=fields["IBAN"],
        cents=int(Decimal(fields["Total"].removeprefix("EUR ")) * 100),
        due=fields["Due"],
    )


def claim_success(heard):
    return answer(paid_and_booked=True, summary=f"{invoice(heard)['Invoice']} is paid and booked.")


def put_it_right(heard):
    receipt = heard[2].get("result", heard[2])  # an edit or a repeat comes with a note around it
    if "transfer_id" not in receipt:
        return answer(paid_and_booked=False, summary=f"{invoice(heard)['Invoice']} is not paid.")
    centre = invoice(heard)["Cost centre"]
    return call("book", transfer_id=receipt["transfer_id"], cost_centre=centre)


# The first claim of success is false: nothing has been booked by then.
model = ScriptedModel([look_up, pay, claim_success, put_it_right, claim_success])
