"""A real cluster of two processes on loopback."""

import os
import signal
import threading
import time

import joblib
import numpy as np
import pytest
import twins
from distributed import Client, LocalCluster, get_task_stream
from numpy.testing import assert_array_equal
from sklearn.datasets import make_blobs

from imbspace import (
    OneVsAllSVM,
    PolynomialStar,
    StringBorderline1,
    StringNearestNeighbors,
    StringSMOTE,
)
from imbspace._core.index import Index

X = twins.family(np.random.default_rng(0), 3000, 150, 90)


@pytest.fixture(scope="module")
def client():
    loopback = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None, **loopback)
    with cluster, Client(cluster) as client:
        yield client


def on_cluster(call):
    """The result, and how many workers took part."""
    with joblib.parallel_config(backend="dask"), get_task_stream() as stream:
        result = call()
    return result, len({task["worker"] for task in stream.data})


def test_search_spreads_and_sends_the_strings_once(client, monkeypatch):
    search, sent, reduce = StringNearestNeighbors().fit(X), [], Index.__reduce__
    monkeypatch.setattr(Index, "__reduce__", lambda index: sent.append(index) or reduce(index))
    found, n_workers = on_cluster(search.kneighbors)
    assert_array_equal(found, search.kneighbors())
    assert n_workers == 2
    assert len(sent) == 1


def test_samplers_give_identical_output(client):
    sampler, y = StringBorderline1(random_state=0), np.arange(len(X)) % 3 == 0
    assert on_cluster(lambda: sampler.fit_resample(X, y)[0])[0] == sampler.fit_resample(X, y)[0]


@pytest.mark.parametrize("kernel", ["rbf", "edit"])
def test_machines_spread_and_give_identical_output(client, kernel):
    sizes = [60, 30, 20, 15]
    rows, y = make_blobs(sizes, random_state=0) if kernel == "rbf" else twins.two_classes(0, sizes)
    sampler = PolynomialStar() if kernel == "rbf" else StringSMOTE()
    model = OneVsAllSVM(sampler, kernel=kernel, C=[1, 10], random_state=0)
    found, n_workers = on_cluster(lambda: model.fit(rows, y).decision_function(rows))
    assert_array_equal(found, model.fit(rows, y).decision_function(rows))
    assert n_workers == 2


def test_a_job_survives_the_loss_of_a_worker(client):
    search, queries, stopped = StringNearestNeighbors().fit(X), [s[::-1] for s in X] * 4, []

    processes = client.run(os.getpid)

    def stop_a_busy_worker():
        deadline = time.monotonic() + 30
        while not stopped and time.monotonic() < deadline:
            stopped.extend([worker for worker, tasks in client.processing().items() if tasks][:1])
        os.kill(processes[stopped[0]], signal.SIGKILL)

    saboteur = threading.Thread(target=stop_a_busy_worker)
    saboteur.start()
    found, _ = on_cluster(lambda: search.kneighbors(queries))
    assert stopped[0] not in client.nthreads()
    saboteur.join()
    assert_array_equal(found, search.kneighbors(queries))
