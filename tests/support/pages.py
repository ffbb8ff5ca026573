"""Running the docs' code."""

import ast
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


async def await_block(page, number, **given):
    """`run_block` for one that awaits at its top level."""
    code = compile(blocks(page, "python")[number], page, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    await eval(code, given)
    return given
