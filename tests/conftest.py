"""A small made-up newspaper whose history is known, built once, with a server and a browser."""

import json
import random
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
from waitress import create_server

from azmina.web.app import create_app
from pipeline.build import build
from pipeline.library import Library

TOPICS = {
    "sky": "الكواكب النجوم الشمس القمر المريخ الفلك المدار المذنب المجرة الكسوف الأفق الشهب",
    "road": "القطار المحطة الطريق السائق العجلة الوقود الجسر السفر المرور الركاب الحافلة البنزين",
    "state": "الدستور البرلمان الوزارة الانتخاب الأمة القانون حزب النواب المعارضة الحكومة "
    "روسيا سوريا",
    "farm": "القمح الشعير الحصاد الفلاح المحراث البذار الزيتون الحقل الساقية القطن الغلة البستان",
    "school": "المدرسة التلميذ المعلم الكتاب الدرس الامتحان الجامعة القلم الشهادة النحو "
    "الحساب الخط",
}
FILLERS = ["في", "من", "على", "إلى", "عن", "قد", "كان", "هذا"]
# السيارة is a planet in the first two decades and a car in the third. تلفزيون arrives late.
DECADES = (1900, 1910, 1920)


def made_up_articles(seed=1, each=75):
    rng = random.Random(seed)
    articles = []
    for decade in DECADES:
        for number in range(each):
            topic = list(TOPICS)[number % len(TOPICS)]
            words = TOPICS[topic].split()
            if topic == ("road" if decade == 1920 else "sky"):
                words += ["السيارة"]
            if topic == "state":
                words += ["وحزب", "الحرب الأهلية"]
            if topic == "school" and decade == 1920:
                words += ["تلفزيون"]
            text = " ".join(rng.choice(words if rng.random() < 0.8 else FILLERS) for _ in range(90))
            if decade == 1910 and number < 3:
                text += "\nذهب عَلِيٌّ إلى لبنـــان ورأى تلفزيون"
            date = f"{decade + number % 10}-{number % 12 + 1:02}-{number % 28 + 1:02}"
            articles.append({"date": date, "title": f"مقال {number}", "page": "3", "text": text})
    return articles


def write_jsonl(path, articles):
    lines = (json.dumps(article, ensure_ascii=False) + "\n" for article in articles)
    path.write_text("".join(lines), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def articles():
    return made_up_articles


@pytest.fixture(scope="session")
def jsonl():
    return write_jsonl


@pytest.fixture(scope="session")
def topics():
    return {name: words.split() for name, words in TOPICS.items()}


@pytest.fixture(scope="session")
def quick():
    """Choices for a small build. So few words must not be subsampled as if all were common."""
    return {"dimensions": 24, "epochs": 8, "sample": 0.01, "own_phrases": ["الحرب الأهلية"]}


@pytest.fixture(scope="session")
def built(tmp_path_factory, quick):
    """The library, not to be changed. `rival` is `paper` with القطن made a political word."""
    folder = tmp_path_factory.mktemp("built")
    rival = made_up_articles(seed=2)
    for article in rival:
        text = article["text"].replace("القطن", "\0").replace("المعارضة", "القطن")
        article["text"] = text.replace("\0", "المعارضة")
    library = Library(folder / "library")
    for name, made in (("paper", made_up_articles()), ("rival", rival)):
        build(library, name, [write_jsonl(folder / f"{name}.jsonl", made)], quick, workers=1)
    return library


@pytest.fixture(scope="session")
def archive(built):
    return built.open("paper")


@pytest.fixture
def library(built, tmp_path):
    """A copy of the library that a test may change."""
    return Library(shutil.copytree(built.folder, tmp_path / "library"))


@pytest.fixture(scope="session")
def azmina():
    """Runs the command line in a process of its own."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "azmina", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    return run


@contextmanager
def serving(library):
    server = create_server(create_app(library, writable=True).server, host="127.0.0.1", port=0)
    threading.Thread(target=server.run, daemon=True).start()
    yield f"http://127.0.0.1:{server.effective_port}"
    server.task_dispatcher.shutdown()


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    where = {"executable_path": path} if (path := next(found, None)) else {"channel": "chrome"}
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(args=quiet, **where)


@pytest.fixture
def browser(chromium, library):
    """A tab on a writable server of `library`. Any error or request to elsewhere fails the test."""
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    with serving(library) as address:
        context = chromium.new_context(base_url=address, viewport={"width": 1366, "height": 768})
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.set_default_timeout(60_000)
        tab, faults = context.new_page(), []
        local = (address, "blob:", "data:", "file:")
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
        # A refused action is answered with status 400, which the browser logs.
        tab.on("console", lambda m: m.type != "error" or "400" in m.text or faults.append(m.text))
        yield tab
        context.close()
    assert not faults
