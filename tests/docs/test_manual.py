import re
from pathlib import Path

import pytest

from runactivity.settings.model import Settings
from tests.support.key_lists import PAGE, renewed

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target in re.findall(r'(?:\]\(|src=")([^)"]+)', page.read_text("utf-8")):
        name, _, anchor = target.partition("#")
        linked = page.parent / name if name else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors_of(linked), target


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text("utf-8")] == []


def test_every_setting_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in Settings.model_fields if not re.search(f'[`"]{name}[`"=]', manual)] == []


def test_the_lists_of_supported_keys_are_those_that_the_readers_declare():
    page = PAGE.read_text("utf-8")
    assert page == renewed(page), "run python -m tests.support.key_lists"
