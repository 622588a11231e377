"""The names and JSON keys that outside scripts depend on."""

import json

import pytest
from click.testing import CliRunner

import azmina as api
from azmina.cli import cli


@pytest.fixture
def ask(built):
    def run(*arguments):
        done = CliRunner().invoke(
            cli, [*map(str, arguments), "--library", str(built.folder)], catch_exceptions=False
        )
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout) if "--json" in arguments else done.stdout

    return run


def test_info(ask):
    paper, _ = ask("info", "--json")["archives"]
    assert (paper["name"], paper["documents"]) == ("paper", 225)
    assert [p["period"] for p in paper["periods"] if p["tokens"]] == [
        "1900-1909",
        "1910-1919",
        "1920-1929",
    ]
    assert "1910-1919" in ask("info")


def test_neighbors_agree_with_the_python_api(ask, built):
    (period,) = ask(
        "neighbors", "السيارة", "--archive=paper", "--from=1920", "--to=1929", "-k3", "--json"
    )["periods"]
    query = api.Query(api.Library(built.folder).open("paper"), "السيارة")
    (expected,) = api.neighbours(query, k=3, start=1920).periods
    assert (period["period"], period["count"]) == (expected.period, expected.count)
    keys = ("word", "similarity", "x", "y")
    assert [[n[key] for key in keys] for n in period["neighbors"]] == [
        [getattr(n, key) for key in keys] for n in expected.neighbors
    ]
    assert "more than chance" in ask("neighbors", "السيارة", "--archive=paper", "--evidence")
    assert all(callable(getattr(api, name)) for name in api.__all__)


def test_passages(ask):
    found = ask("passages", "لبنان", "--archive=paper", "--to=1911", "--json")
    assert found["total"] == 2
    assert found["passages"][0]["date"] == "1910-01-01"
    assert "لبنـــان" in found["passages"][0]["text"] and "1910" in found["passages"][0]["citation"]


def test_changes_and_compare(ask):
    for command, top in (
        (("changes", "--archive=paper"), {"السيارة"}),
        (("compare", "--archives", "paper", "rival"), {"القطن", "المعارضة"}),
    ):
        found = ask(*command, "--top=1", "--json")
        (change,) = found["changes"]
        assert found["tested"] > 50 and change["word"] in top
        assert change["significant"] and change["p"] < 0.001
        assert change["word"] in ask(*command)
    assert (
        ask("compare", "القطن", "--archives", "paper", "rival", "--json")["verdict"]["outcome"]
        == "differs"
    )


def test_frames_and_vectors(ask, tmp_path):
    ask(
        "frames", "حزب", "--archive=paper", "--layout=3d", "--dpi=50", "--out", tmp_path / "a/b.png"
    )
    assert (tmp_path / "a/b.png").read_bytes().startswith(b"\x89PNG")
    ask("export-vectors", "--archive=paper", "--out", tmp_path)
    assert sorted(p.stem for p in tmp_path.glob("*.bin")) == [
        "1900-1909",
        "1910-1919",
        "1920-1929",
        "all",
    ]


def test_a_dry_run_accounts_for_every_row_and_writes_nothing(ask, built, jsonl, tmp_path):
    rows = [{"date": "1908", "text": "أعلن الدستور"}] * 2 + [{"date": "", "text": "بلا تاريخ"}]
    found = ask("build", jsonl(tmp_path / "a.jsonl", rows), "--archive=new", "--dry-run", "--json")
    assert [(y["year"], y["documents"], y["tokens"]) for y in found["years"]] == [(1908, 1, 2)]
    assert [skip["row"] for skip in found["skipped"]] == [2, 3]
    assert not (built.folder / "new").exists()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["neighbors", "حزب", "--archive=none"], "Choose one of: paper, rival"),
        (["neighbors", "الدسنور", "--archive=paper", "--json"], "الدستور"),
        (["build", "missing.jsonl", "--archive=new"], "missing.jsonl"),
        (["build", "bad.jsonl", "--archive=new"], "bad.jsonl, row 1"),
        (["build", "bad.jsonl", "--archive=new", "--periods=soon"], "width in years"),
        (["frames", "حزب", "--archive=paper", "--out=bad.jsonl/x.csv"], "bad.jsonl"),
    ],
)
def test_bad_input_gets_one_message_and_no_traceback(azmina, library, tmp_path, arguments, said):
    (tmp_path / "bad.jsonl").write_text('{"date": "soon", "text": "x"}\n')
    done = azmina(*arguments, "--library", library.folder, cwd=tmp_path)
    assert done.returncode == 1 and not done.stdout
    assert said in done.stderr.splitlines()[-1] and "Traceback" not in done.stderr
    assert not (library.folder / "new").exists()
