"""Running the docs' code."""

import re

from tests.support.processes import ROOT


def run_block(page, number, **given):
    """Run a page's nth block of Python, with the names that it leaves to the reader."""
    text = (ROOT / "docs" / f"{page}.md").read_text()
    names = {"__name__": __name__, **given}
    exec(re.findall(r"```python\n(.*?)```", text, re.DOTALL)[number], names)
    return names
