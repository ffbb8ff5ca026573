"""The agent of payer.py, for a worker process. Its hold lasts two seconds."""

import os
from datetime import timedelta

from tests.support.payer import payer

agent = payer(os.environ["LEDGER_URL"], held_for=timedelta(seconds=2))
