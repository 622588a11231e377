"""The app as a historian uses it, in Chromium."""

from itertools import combinations

import openpyxl
from PIL import Image
from playwright.sync_api import expect

from azmina.questions.categories.examples import Examples, change_examples
from pipeline.build import build

LABELS = """() => [...document.querySelectorAll(".textpoint text")]
  .filter((text) => getComputedStyle(text).fillOpacity > 0.5)
  .map((text) => [text.textContent.replace(/[\u2066-\u2069]/g, ""),
                  text.getBoundingClientRect().toJSON()])"""
STILL = """() => !document.getAnimations().length && document.querySelector(".player[data-drawn]")
  && [...document.querySelectorAll(".plot")]
    .every((plot) => !plot._transitioning && !plot._transitionData._animationRaf)"""


def labels(tab):
    tab.wait_for_function(STILL)
    return dict(tab.evaluate(LABELS))


def click_on_map(tab, word):
    box = labels(tab)[word]
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    tab.mouse.move(x, y)
    expect(tab.locator(".plot.pointing")).to_be_visible()
    tab.mouse.click(x, y)


def search(tab, word):
    tab.fill("#word", word)
    tab.press("#word", "Enter")


def test_the_animation_plays_and_labels_keep_apart(browser, topics):
    browser.goto("/?word=السيارة")
    first = labels(browser)
    browser.click("button.play")
    expect(browser.locator(".player")).to_have_attribute("data-shown", "1920-1929")
    expect(browser.locator("button.play")).to_be_visible()
    last, screen = labels(browser), browser.locator(".screen").bounding_box()
    for shown, topic, period in ((first, "sky", "1900-1909"), (last, "road", "1920-1929")):
        assert {*topics[topic], "السيارة", period} <= shown.keys()
        for a, b in combinations(shown.values(), 2):
            assert (
                a["right"] <= b["left"]
                or b["right"] <= a["left"]
                or a["bottom"] <= b["top"]
                or b["bottom"] <= a["top"]
            )
        for box in shown.values():
            assert screen["x"] <= box["left"] and box["right"] <= screen["x"] + screen["width"]
            assert screen["y"] <= box["top"] and box["bottom"] <= screen["y"] + screen["height"]
    expect(browser.locator(".ranking:visible h2")).to_contain_text("1920-1929")
    browser.reload()
    assert labels(browser).keys() == last.keys()


def test_queries_back_and_bad_input(browser, topics):
    browser.goto("/")
    assert "الدستور" in labels(browser)
    browser.keyboard.press("Space")
    expect(browser.locator("button.pause")).to_be_visible()
    search(browser, "القمح")
    expect(browser.locator(".player")).to_have_attribute("data-word", "القمح")
    assert set(topics["farm"]) <= labels(browser).keys()
    expect(browser.locator("button.play")).to_be_visible()

    browser.select_option("[name=from]", "1910-1919")
    expect(browser.locator(".ranking")).to_have_count(2)
    browser.click(".ranking:visible a:text-is('الشعير')")
    expect(browser.locator("#word")).to_have_value("الشعير")
    browser.go_back()
    expect(browser.locator("#word")).to_have_value("القمح")
    expect(browser.locator("[name=from]")).to_have_value("1910-1919")

    search(browser, "")
    expect(browser.locator(".notice")).to_contain_text("Type a word")
    search(browser, "<img src=x onerror=alert(1)>")
    expect(browser.locator(".notice.error")).to_be_visible()
    expect(browser.locator("main img")).to_have_count(0)
    search(browser, "الدسنور")
    expect(browser.locator(".notice.error + .words a")).to_have_text("الدستور")
    browser.fill("#word", "")
    browser.type("#word", "دست")
    expect(browser.locator("#suggestions option")).to_have_attribute("value", "الدستور")


def test_glosses_stay_text_and_the_export_plays_offline(browser, tmp_path):
    browser.goto("/?word=السيارة&k=5&lang=ar")
    expect(browser.locator("html")).to_have_attribute("dir", "rtl")
    browser.click("#fold-glosses summary")
    browser.fill("#fold-glosses [name=السيارة]", "</script><b>car</b>")
    browser.click("#fold-glosses [type=submit]")
    expect(browser.locator(".textpoint text", has_text="</script><b>car</b>")).to_be_visible()
    browser.click("#fold-download summary")
    with browser.expect_download() as download:
        browser.get_by_role("button", name="HTML").click()
    download.value.save_as(tmp_path / "film.html")

    browser.goto((tmp_path / "film.html").as_uri())
    assert "</script><b>car</b>" in labels(browser)
    browser.keyboard.press("ArrowLeft")
    expect(browser.locator(".player")).to_have_attribute("data-shown", "1910-1919")


def test_markup_in_a_source_stays_text_on_every_page(browser, library, jsonl, tmp_path):
    markup = '<img src=x onerror="alert(1)"><a href="/x">a</a>'
    cited = dict.fromkeys(("title", "author", "publication", "issue", "page", "url"), markup)
    rows = [
        {"date": "1900", "text": f"{markup} تلفزيون {markup}"} | cited,
        {"date": markup, "text": "قال"},
    ]
    build(library, "paper", [jsonl(tmp_path / "a.jsonl", rows)], add=True, workers=1)
    names = {"القمح": "<img src=x>", "الشعير": "<img src=x>", "القمر": "<b>", "الشمس": "<b>"}
    change_examples(library.open("paper"), lambda _: Examples.of(names.items()))

    def shows(address, place, text):
        browser.goto(address)
        expect(browser.locator(place).first).to_contain_text(text)
        expect(browser.locator("img, a[href='/x']")).to_have_count(0)

    shows("/?word=تلفزيون&read=تلفزيون", ".passages .where", markup)
    browser.locator(".passages li").first.get_by_text("article").click()
    shows(browser.url, ".article", markup)
    shows("/archives", "#fold-skipped-paper", "<img src=x")
    shows("/?word=الحصاد&colour=category", ".legend", "<img src=x>")
    shows("/categories?word=الحصاد", ".shares", "<img src=x>")
    shows("/?archive=<img src=x>", ".notice.error", "<img src=x>")
    shows("/compare?other=<img src=x>", ".notice.error", "<img src=x>")


def test_the_3d_view_turns_and_the_atlas_zooms(browser):
    for layout, move, parameter in (("3d", "left", "yaw=10"), ("atlas", "in", "zoom=")):
        browser.goto(f"/?word=القمح&layout={layout}")
        before = labels(browser)
        with browser.expect_response("**/film?*"):
            browser.click(f"[data-move={move}]")
        browser.wait_for_function("() => !Azmina.camera.drawing")
        moved = labels(browser)
        assert moved != before and parameter in browser.url
        browser.reload()
        assert labels(browser) == moved


def test_from_the_list_of_changes_to_two_papers_in_step(browser):
    browser.goto("/changes")
    browser.locator(".headword").first.click()
    expect(browser.locator(".verdict")).to_contain_text("Changed more than chance")
    browser.click("nav >> text=Compare")
    browser.click("#fold-list summary")
    browser.click(".headword:text-is('القطن')")
    expect(browser.locator(".verdict")).to_contain_text("Used differently")
    browser.click("button.next")
    expect(browser.locator(".textpoint text", has_text="1910-1919")).to_have_count(2)


def alto(words, image):
    strings = "".join(
        f'<String CONTENT="{word}" HPOS="{900 - 100 * at}" VPOS="40"'
        ' WIDTH="80" HEIGHT="30" WC="0.9"/>'
        for at, word in enumerate(words)
    )
    return (
        '<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description><MeasurementUnit>pixel'
        f"</MeasurementUnit><sourceImageInformation><fileName>{image}</fileName></sourceImageInformation>"
        '</Description><Layout><Page WIDTH="1000" HEIGHT="500"><PrintSpace><TextBlock><TextLine>'
        f"{strings}</TextLine></TextBlock></PrintSpace></Page></Layout></alto>"
    )


def test_from_the_map_to_a_passage_to_the_word_on_its_scan(browser, library, tmp_path):
    folder = tmp_path / "scans"
    folder.mkdir()
    words = ["&lt;i&gt;قال", "الفلاح", "إن", "القمح", "كثير"]
    (folder / "1900-01-01.xml").write_text(alto(words, "1900-01-01.png"), encoding="utf-8")
    Image.new("L", (1000, 500), 200).save(folder / "1900-01-01.png")
    build(library, "paper", [folder], add=True, workers=1)

    browser.goto("/?word=الفلاح")
    click_on_map(browser, "القمح")
    passage = browser.locator(".passages li").first
    expect(passage.locator("mark")).to_have_text(["الفلاح", "القمح"])
    expect(passage).to_contain_text("i>قال")
    passage.get_by_text("Footnote").click()
    expect(passage).to_contain_text("Copied")
    assert "1 January 1900" in browser.evaluate("navigator.clipboard.readText()")
    passage.get_by_text("See the scan").click()
    browser.wait_for_function("() => document.querySelector('.scan img')?.naturalWidth === 1000")
    sheet, box = (browser.locator(part).bounding_box() for part in (".scan img", ".scan i"))
    assert round((box["x"] - sheet["x"]) / sheet["width"], 2) == 0.6
    browser.get_by_label("Zoom in").click()
    assert browser.locator(".scan i").bounding_box()["width"] > 1.5 * box["width"]

    (folder / "1900-01-01.png").unlink()
    browser.reload()
    expect(browser.locator("#reader .notice")).to_contain_text("no longer where it was")
    browser.keyboard.press("Escape")
    expect(browser.locator("#reader")).to_be_hidden()


def test_adding_a_spreadsheet_and_querying_it(browser, library, articles, topics, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["متى", "ماذا"])
    for article in articles():
        book.active.append([article["date"], article["text"]])
    book.active.append(["قريباً", "بلا تاريخ"])
    book.save(tmp_path / "مقالات.xlsx")

    browser.goto("/archives")
    browser.click("text=Add an archive")
    with browser.expect_file_chooser() as chooser:
        browser.click("text=Choose files")
    chooser.value.set_files(tmp_path / "مقالات.xlsx")
    expect(browser.locator(".notice.error")).to_contain_text("متى")
    browser.select_option("[name=text_column]", "ماذا")
    browser.select_option("[name=date_column]", "متى")
    browser.fill("[name=periods]", "1920")
    browser.fill("[name=name]", "جريدتي")
    browser.click("text=Check again")
    expect(browser.locator("main")).to_contain_text("Documents: 225")
    expect(browser.locator("#fold-skipped-preview")).to_contain_text("227")
    browser.click("button:text-is('Build')")
    browser.click("text=Explore it")
    search(browser, "تلفزيون")
    expect(browser.locator(".ranking h2")).to_contain_text(["1900-1919", "1920-1929"])
    expect(browser.locator(".ranking:visible")).to_contain_text("too rare (3 uses)")

    browser.click("nav >> text=Archives")
    manage = browser.locator("#fold-manage-جريدتي")
    manage.locator("summary").click()
    manage.locator("[name=periods]").fill("5")
    manage.get_by_role("button", name="Re-cut").click()
    browser.click("button:text-is('Cancel')")
    expect(browser.locator(".job")).to_contain_text("Cancelled")
    assert len(library.open("جريدتي").periods) == 2
    browser.once("dialog", lambda dialog: dialog.accept())
    manage.get_by_role("button", name="Delete").click()
    expect(browser.locator(".archive")).to_have_count(2)
    assert not list(library.folder.glob("_uploads/*"))
