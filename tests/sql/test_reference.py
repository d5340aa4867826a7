from command import output
from server import ROOT


def test_the_reference_page_is_what_the_declarations_give():
    page = (ROOT / "docs" / "functions.md").read_text()
    assert page == output("functions"), "run: ./dev run functions > docs/functions.md"
