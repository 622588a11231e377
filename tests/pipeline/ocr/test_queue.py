import os
from itertools import count

import pytest

from pipeline.messages import AzminaError
from pipeline.ocr.pages import Page
from pipeline.ocr.queue import on_cluster, on_cores
from pipeline.ocr.run import recognise
from pipeline.ocr.settings import OcrSettings
from tests.pipeline.ocr.printing import STORY, page, share_read, words_in


def deadly_work():
    def work(job):  # nested, so that it reaches the workers by value
        if job == 2:
            os._exit(1)
        return -job

    return work


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as started:
        yield started


def test_a_job_that_kills_its_process_fails_alone():
    outcomes = dict(on_cores(deadly_work(), iter(range(1, 6)), workers=2))
    assert outcomes == {1: -1, 2: None, 3: -3, 4: -4, 5: -5}


def test_jobs_are_drawn_only_as_workers_come_free():
    endless = count()
    outcomes = on_cores(abs, endless, workers=1)
    assert next(outcomes) == (0, 0)
    outcomes.close()
    assert next(endless) == 1


def test_a_cluster_finishes_despite_a_killed_worker_and_a_bad_page(cluster, tmp_path):
    import psutil

    files = [tmp_path / f"{number}.png" for number in range(10)]
    for file in files:
        page(STORY[:3]).save(file)
    files[3].write_bytes(b"not a scan")
    settings = OcrSettings(scheduler=cluster.scheduler_address)
    running = recognise([Page(file) for file in files], tmp_path / "alto", settings)
    results = [next(running)]
    psutil.Process(next(iter(cluster.workers.values())).pid).kill()
    results += running

    assert sorted(result.page.file for result in results) == files
    assert [result.page.file for result in results if result.failure] == [files[3]]
    readings = list((tmp_path / "alto").glob("*.xml"))
    assert len(readings) == 9
    assert all(share_read(words_in(alto), STORY[:3]) > 0.9 for alto in readings)


def test_a_job_that_kills_cluster_workers_fails_alone(cluster, monkeypatch):
    monkeypatch.setattr(cluster.scheduler, "allowed_failures", 0)
    outcomes = dict(on_cluster(deadly_work(), iter(range(1, 6)), cluster.scheduler_address))
    assert outcomes == {1: -1, 2: None, 3: -3, 4: -4, 5: -5}


def test_a_bad_address_is_explained():
    pytest.importorskip("distributed")
    with pytest.raises(AzminaError, match="No Dask scheduler answers"):
        list(on_cluster(abs, iter([1]), "nonsense://"))
