"""The accounts-payable example: its one command, and the paths that its story does not take."""

import re
import subprocess
import sys
from datetime import UTC, datetime

import httpx2
import pytest

from examples.payables import pdf
from examples.payables.bank import send_signed
from examples.payables.office import invoice, office
from tests.support.processes import ROOT, environment


def test_the_pdf_keeps_its_fields_and_its_table_points_at_its_objects():
    fields = {"Supplier": r"Müller (Pumps) \ Co: 1", "Total": "€ 5"}
    data = pdf.write(fields)
    assert pdf.read(data) == fields
    table = data[int(data.split()[-2]) :]
    offsets = re.findall(rb"^(\d{10}) 00000 n $", table, re.MULTILINE)
    assert table.startswith(b"xref\n0 6\n")
    assert [data[int(at) :][:7] for at in offsets] == [b"%d 0 obj" % n for n in range(1, 6)]


@pytest.mark.slow
def test_one_command_pays_the_invoice_once_and_books_it_once():
    command, env = [sys.executable, "-m", "examples.payables"], environment(MODEL="")
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    for line in (
        "Transfer T-1 is not booked",
        "signed with another secret: HTTP 401",
        "signed an hour ago: HTTP 401",
        "transfer undone, book not_applied",
        "transfer applied, book applied",
        "Transfers, each under its own key: T-1, T-2\n",
        "Transfers before the due date: 0\n",
        "Voided: T-1\n",
        "Paid out: EUR 18,400.00\n",
        "Booked: T-2\n",
    ):
        assert line in done.stdout


@pytest.mark.slow
async def test_a_forged_account_a_returned_transfer_and_a_second_copy(world, monkeypatch):
    for name in ("BANK_URL", "ERP_URL"):
        monkeypatch.setenv(name, "")  # so that what the example sets is taken back
    now = datetime.now(UTC)
    async with office(world.env["TEMPORAL_ADDRESS"], world.env["INTERLOCK_DATABASE_URL"]) as here:
        client, bank, url = here.client, here.bank, here.webhook_url

        for wrong in (
            invoice(500_00, now, "CC-420", IBAN="GB33BUKB20201555555555"),
            invoice(20_000_01, now, "CC-420"),
        ):
            assert not (await client.run("payables", wrong))["paid_and_booked"]
        assert bank.transfers == {}

        small = invoice(500_00, now, "CC-420")
        returned = await client.start("payables", small)
        assert (await client.wait(returned, include_waiting=True)).waiting.kind == "result"
        notice = {"id": "T-1", "status": "settled", "cents": 500_00}
        for body, status in ((notice | {"id": "T-9"}, 404), (notice | {"id": ""}, 422), ([], 422)):
            assert (await send_signed(url, body, bank.secret, now)).status_code == status
        async with httpx2.AsyncClient(trust_env=False) as http:
            assert (await http.post(url, json=notice)).status_code == 401
        assert (await bank.report(url, "T-1", "returned")).json() == "settled"
        assert not (await client.result(returned))["paid_and_booked"]

        paid = await client.start("payables", small)
        await client.wait(paid, include_waiting=True)
        await bank.report(url, "T-2")
        assert (await client.result(paid))["paid_and_booked"]
        assert (await client.run("payables", small))["paid_and_booked"]

    assert ([*bank.transfers], bank.paid_out, bank.voids) == (["T-1", "T-2"], 500_00, {})
    assert [booking.transfer_id for booking in here.erp.bookings.values()] == ["T-2"]
