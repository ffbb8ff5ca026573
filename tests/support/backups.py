"""A real dump of a journal, and its restore."""

import subprocess

from tests.support.standby import postgres_program


def dump(stack, url):
    return subprocess.check_output([*postgres_program(stack, "pg_dump"), "--clean", url])


def restore(stack, url, dumped):
    """In one transaction, so it can be done under running workers."""
    psql = [*postgres_program(stack, "psql"), "-X1q", "--set=ON_ERROR_STOP=1", "--file=-", url]
    subprocess.run(psql, input=dumped, stdout=subprocess.DEVNULL, check=True)
