import io
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from azmina.glosses import glosses_of
from azmina.web import uploads
from azmina.web.app import create_app
from azmina.web.pages import PAGES
from pipeline.build import build
from pipeline.library import Library

HERE = {"Origin": "http://localhost"}


def client_of(library, writable=True):
    return create_app(library, writable=writable).server.test_client()


def page(client, search="", path="/"):
    outputs = [{"id": name, "property": "children"} for name in ("header", "page")]
    request = {"id": "page-request", "property": "data", "value": {"path": path, "search": search}}
    body = {
        "output": "..header.children...page.children..",
        "outputs": outputs,
        "inputs": [request],
    }
    answer = client.post("/_dash-update-component", json=body | {"changedPropIds": []})
    assert answer.status_code == 200
    return json.dumps(answer.json["response"]["page"], ensure_ascii=False)


@pytest.mark.parametrize("language", ["en", "ar"])
def test_every_page_draws_and_a_network_sees_no_paths(built, language):
    client = client_of(built, writable=False)
    for name in PAGES:
        drawn = page(client, f"?lang={language}&word=حزب&add=1&open=time+glosses+list", f"/{name}")
        assert "notice error" not in drawn and "data-action" not in drawn
        assert built.folder.parent.name not in drawn


def test_only_this_computers_own_pages_can_write(library):
    def rename(client, **options):
        form = {"name": "rival", "new_name": "taken"}
        return client.post("/action/archives/rename", data=form, **options).status_code

    local = client_of(library)
    assert rename(client_of(library, writable=False), headers=HERE) == 403
    assert rename(local) == 403
    assert rename(local, headers={"Origin": "http://other.example"}) == 403
    assert rename(local, headers={"Origin": "http://other.example", "Host": "other.example"}) == 403
    assert local.get("/", headers={"Host": "other.example"}).status_code == 403
    assert library.names() == ["paper", "rival"]
    assert rename(local, headers=HERE) == 200
    assert library.names() == ["paper", "taken"]


@pytest.mark.parametrize("name", ["../../out.txt", "a/../../../out.txt", "", "a//b"])
def test_an_upload_cannot_leave_its_folder(library, name):
    answer = client_of(library).put(
        f"/upload/{'a' * 16}", query_string={"name": name}, data=b"x", headers=HERE
    )
    assert answer.status_code == 400
    assert not list(library.folder.parent.rglob("out.txt"))


def test_uploads_that_a_killed_server_gave_to_builds_do_not_pile_up(library, tmp_path):
    def offer(letter, name):
        uploads.receive(library, letter * 16, "1908.txt", io.BytesIO(f"نص {letter}".encode()))
        return uploads.hand_over(library, letter * 16, name)

    build(library, "paper", [offer("a", "paper")], {"epochs": 1}, add=True, workers=1)
    for letter, name in (("b", "paper"), ("c", "new"), ("d", "rival")):
        offer(letter, name)
    library = Library(shutil.move(library.folder, tmp_path / "moved"))
    for path in library.folder.glob("*/sources/*"):
        os.utime(path, (0, 0))
    with library.locked("rival"):  # its build is still at work
        offer("e", "paper")
    assert list(library.folder.glob("rival/sources/*/1908.txt"))
    offer("f", "paper")
    left = {path.parent.name[0] for path in library.folder.rglob("1908.txt")}
    assert left == {"a", "e", "f"} and not (library.folder / "new").exists()


def test_no_cached_answer_outlives_a_change(library):
    client = client_of(library)
    assert "1910-1919" in page(client, "?word=حزب")
    build(library, "paper", choices={"periods": "1920"}, workers=1)
    assert "1910-1919" not in page(client, "?word=حزب")
    client.post("/action/explorer/glosses", data={"حزب": "party"}, headers=HERE)
    assert glosses_of(library, ["حزب"]) and "party" in page(client, "?word=حزب")


def test_absurd_values_are_refused(built):
    client = client_of(built)
    assert "from 1 to 100" in page(client, "?word=حزب&k=1000000")
    assert "1 إلى 100" in page(client, "?word=حزب&k=1000000&lang=ar")
    assert "no such page" in page(client, path="/os.path")
    assert client.post("/_dash-update-component", json={"word": "x" * 10**6}).status_code == 413
    assert client.get("/download/explorer/azmina.png?dpi=1000000").status_code == 400
    assert client.get("/scan?read=حزب&use=7").status_code == 400


def test_people_asking_at_once_get_their_own_answers(built, topics):
    server = create_app(built).server
    words = [word for each in topics.values() for word in each][:30]
    with ThreadPoolExecutor(10) as threads:
        answers = threads.map(lambda word: page(server.test_client(), f"?word={word}&k=3"), words)
    assert all(
        f'"data-word": "{word}"' in answer for word, answer in zip(words, answers, strict=True)
    )
