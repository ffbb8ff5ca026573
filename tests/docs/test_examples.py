"""Every example in the docs is run: here, or by the test that a comment before it names."""

import re
from collections import Counter

import pytest

from tests.docs.reader import Reader, is_run, missing
from tests.support.pages import PAGES, Block, fenced
from tests.support.processes import ROOT

DISPLAYS = ("text", "mermaid")


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.mark.slow
@pytest.mark.parametrize("page", [x for x in PAGES if any(map(is_run, fenced(x)))], ids=name_of)
async def test_a_page_does_what_it_says(world, interlock_stack, tmp_path, page):
    await Reader(world, interlock_stack, tmp_path).follow(fenced(page))


@pytest.mark.parametrize(
    "language, text",
    [
        ("console", "$ echo paid\nrefused\n"),
        ("console", "$ false\n"),
        ("console", "$ true  # exits with 3\n"),
        ("python", "await client.show('nobody')\n"),
    ],
)
async def test_a_page_that_is_wrong_fails(world, interlock_stack, tmp_path, language, text):
    with pytest.raises(AssertionError, match=r"exited with|NoSuchRun"):
        await Reader(world, interlock_stack, tmp_path).follow([Block("", language, "", text)])


def test_output_is_matched_by_the_line():
    assert missing("a ... c\nx  y", "a b c\nx y") == []
    assert missing("a ... c", "a\nc") == ["a ... c"]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_a_block_that_is_not_run_here_says_where_or_why(page):
    assert 2 * len(fenced(page)) == len(re.findall(r"^ *```", page.read_text(), re.MULTILINE))
    for block in fenced(page):
        if where := re.fullmatch(r"tested by (\S+?)(?:::(\w+))?", block.note):
            assert f"def {where[2] or ''}" in (ROOT / where[1]).read_text(), block.note
        elif not (is_run(block) or block.language in DISPLAYS):
            assert block.note.startswith("not run: "), block.text


def test_no_two_pages_give_a_run_the_same_id():
    """They share a Temporal server, on which an open run keeps its id."""
    ids = Counter(
        id
        for page in PAGES
        for id in {
            found
            for block in filter(is_run, fenced(page))
            for found in re.findall(r'(?:--id |(?:start|run|fork)\(.*\bid=")([\w-]+)', block.text)
        }
    )
    assert [id for id, pages in ids.items() if pages > 1] == []
