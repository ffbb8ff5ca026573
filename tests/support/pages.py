"""Running the docs' code."""

import re

from tests.support.processes import ROOT


def blocks(page, language):
    text = (ROOT / "docs" / f"{page}.md").read_text()
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def run_block(page, number, **given):
    """Run a page's nth block of Python, with the names that it leaves to the reader."""
    names = {"__name__": __name__, **given}
    exec(blocks(page, "python")[number], names)
    return names
