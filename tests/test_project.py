"""Rules that hold across the whole source."""

import ast
import re
import string
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from azmina.cli import cli
from pipeline.messages import catalogue

ROOT = Path(__file__).parent.parent
AREAS = [path.stem for path in (ROOT / "assets/messages").glob("*.toml")]
SOURCES = {
    path.relative_to(ROOT).as_posix(): ast.parse(path.read_text("utf-8"))
    for package in ("azmina", "pipeline")
    for path in (ROOT / package).rglob("*.py")
}


def imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


# Each may import only those before it.
LAYERS = [
    *(f"pipeline.{name}" for name in ("files", "scratch", "messages", "arrays", "progress")),
    *(f"pipeline.{name}" for name in ("workers", "text", "settings", "meaning", "library")),
    *(f"pipeline.{name}" for name in ("ocr", "sources", "indexing", "training")),
    *(f"pipeline.{name}" for name in ("build", "importing")),
    *(f"azmina.{name}" for name in ("view", "glosses", "examples", "jobs", "samples")),
    *(f"azmina.{name}" for name in ("questions", "evaluation", "scene", "exports", "web", "cli")),
    "azmina.__main__",
]


def layer_of(module):
    return LAYERS.index(".".join(module.split(".")[:2]))


def test_imports_run_one_way():
    upward = [
        (file, name)
        for file, tree in SOURCES.items()
        for name in imported(tree)
        if name.startswith(("azmina.", "pipeline."))
        and layer_of(name) > layer_of(file.removesuffix(".py").replace("/", "."))
    ]
    assert not upward


@pytest.mark.parametrize(
    ("library", "home"),
    [
        ("dash", "azmina/web/"),
        ("flask", "azmina/web/"),
        ("click", "azmina/cli/"),
        ("matplotlib", "azmina/exports/"),
        ("gensim", "pipeline/training/word2vec.py"),
        ("pytesseract", "pipeline/ocr/tesseract.py"),
        ("loky", "pipeline/workers.py"),
    ],
)
def test_a_framework_stays_in_its_place(library, home):
    users = [f for f in SOURCES if any(n.startswith(library) for n in imported(SOURCES[f]))]
    assert users and all(file.startswith(home) for file in users)


@pytest.mark.parametrize(
    ("code", "unused"),
    [
        ("import azmina.cli", "numpy dash PIL tqdm"),
        ("import azmina.questions.neighbours, azmina.questions.evidence", "dash scipy gensim tqdm"),
        (
            "import app, azmina.web.reader, azmina.web.pages as p; [*map(p.page_module, p.PAGES)]",
            "gensim sklearn openTSNE onnxruntime cv2 matplotlib lxml",
        ),
    ],
)
def test_nothing_imports_what_it_does_not_use(code, unused):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert not set(loaded.split()) & set(unused.split())


def blanks(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


@pytest.mark.parametrize("area", AREAS)
def test_every_message_is_in_both_languages(area):
    for key, entry in catalogue(area).items():
        assert entry.keys() == {"en", "ar"}, key
        assert blanks(entry["en"]) == blanks(entry["ar"]), key
        assert entry["en"] != entry["ar"], key


def test_every_message_that_the_code_names_exists():
    pattern = re.compile(rf"({'|'.join(AREAS)})\.(?!csv$|json$|tsv$|txt$|onnx$)\w+")
    nodes = (node for tree in SOURCES.values() for node in ast.walk(tree))
    texts = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    keys = [text.split(".") for text in texts if pattern.fullmatch(text) and text[-1] != "_"]
    assert len(keys) > 200
    assert not [(area, name) for area, name in keys if name not in catalogue(area)]


MANUAL = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def test_the_manuals_commands_and_options_exist():
    blocks = [
        block for text in MANUAL.values() for block in re.findall("```sh(.*?)```", text, re.S)
    ]
    lines = re.findall(r"^azmina ([^#\n]*)", "".join(blocks), re.M)
    assert len(lines) > 15
    for line in lines:
        command, words = cli, line.split()
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        options = {name for parameter in command.params for name in parameter.opts}
        assert {word for word in words if word.startswith("-")} <= options, line


def test_the_manuals_links_and_paths_lead_somewhere():
    for page, text in MANUAL.items():
        for target, heading in re.findall(r"\]\(([^)#:]*)#?([^)]*)\)", text):
            file = page.parent / target if target else page
            assert file.exists(), (page.name, target)
            if heading:
                titles = re.findall("^#+ (.*)", file.read_text("utf-8").lower(), re.M)
                assert heading in {re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles}, (
                    heading
                )
        for path in re.findall(r"`((?:azmina|pipeline|tests|assets|benchmarks)/[\w/.-]*)`", text):
            assert (ROOT / path).exists(), (page.name, path)


def test_every_dependency_is_pinned():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    pinned = re.findall(r"^([\w-]+)==", (ROOT / "requirements.txt").read_text(), re.M)
    assert {re.match(r"[\w-]+", line)[0] for line in wanted} <= set(pinned)
