import pytest
from playwright.sync_api import expect
from plotly.io.json import to_json_plotly

from azmina.evaluation.analogies import analogies
from azmina.evaluation.questions import Relation
from azmina.evaluation.results import save_result
from azmina.questions.categories.examples import Examples, change_examples, saved_examples
from azmina.web.page import Page
from azmina.web.pages import categories
from azmina.web.pages.archives import evaluation
from pipeline.messages import AzminaError


def test_from_examples_to_a_chart(browser, library, topics):
    browser.goto("/categories?archive=paper")
    expect(browser.locator(".clusters tbody tr")).to_have_count(5)

    browser.fill("textarea", f"<b>sky</b>: {'، '.join(topics['sky'][:6])}، الصاروخ")
    table = "word,category\n" + "".join(f"{word},road\n" for word in topics["road"][:6])
    with browser.expect_file_chooser() as chooser:
        browser.click("[data-pick]")
    chooser.value.set_files({"name": "road.csv", "mimeType": "text/csv", "buffer": table.encode()})
    expect(browser.get_by_text("Accuracy 100.0%")).to_be_visible()
    expect(browser.locator(".notice.warning")).to_contain_text("الصاروخ")
    expect(browser.locator(".sorted h3").first).to_contain_text("<b>sky</b>")

    browser.get_by_label("Accept البنزين").click()
    expect(browser.get_by_text("on 13 examples")).to_be_visible()
    browser.get_by_label("Reject الشهب").click()
    expect(browser.locator(".sorted .chip")).to_have_text("الشهب")
    saved = saved_examples(library.open("paper"))
    assert (saved.accepted, saved.rejected) == (("البنزين",), (("الشهب", "<b>sky</b>"),))
    expect(browser.locator("textarea")).to_have_value(saved.typed())

    browser.fill("#word", "السيارة")
    browser.press("#word", "Enter")
    expect(browser.locator(".chart .trace.bars")).to_have_count(2)
    with browser.expect_download() as download:
        browser.click("[data-download*='categories.csv']")
    assert "البنزين,road,accepted" in download.value.path().read_text("utf-8-sig")


def test_an_old_tab_cannot_overwrite_newer_examples(library):
    page = Page(library, "archive=paper", writable=True)
    newer = change_examples(page.archive, lambda _: Examples.of([("القمح", "farm")]))
    with pytest.raises(AzminaError, match="another tab"):
        categories.ACTIONS["examples"](page, {"typed": "sky: الشمس", "seen": "0"})
    assert saved_examples(page.archive) == newer
    assert "data-action" not in to_json_plotly(categories.render(Page(library, "archive=paper")))


def test_saved_scores_are_shown_and_exported(library):
    page = Page(library, "archive=paper&open=scores-paper&lang=ar")
    pairs = [("الشمس", "القمح"), ("القمر", "الشعير")]
    save_result(page.archive, analogies(page.archive, [Relation.of_pairs("=crops", pairs)], "mine"))
    assert "=crops" in to_json_plotly(evaluation.panel(page, page.archive))
    assert "relation,'=crops,2,2," in evaluation.DOWNLOADS["analogies.csv"](page).decode()
