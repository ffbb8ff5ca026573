"""Writes the Python, command-line and HTTP references in docs/reference from the code.

Each page begins with its file in `introductions`. A page cannot be made while anything on it lacks
a docstring, a help text or a description.
"""

from tests.reference import cli, http, python
from tests.support.processes import ROOT

PAGES = {
    ROOT / "docs/reference/python.md": python.page,
    ROOT / "docs/reference/cli.md": cli.page,
    ROOT / "docs/reference/http.md": http.page,
}
