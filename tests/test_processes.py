"""Other processors, caches, threads, signals and memory caps. Most need a process of their own."""

import multiprocessing
import os
import platform
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import twins
from numba.core.codegen import get_host_cpu_features
from numpy.testing import assert_array_equal

import imbspace
from imbspace import StringNearestNeighbors, StringSMOTE

TESTS = Path(__file__).parent
TARGETS = {
    "avx2": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2"},
    "generic": {"NUMBA_CPU_NAME": "generic"},
    "bounds checks": {"NUMBA_BOUNDSCHECK": "1"},
}
linux_only = pytest.mark.skipif(platform.system() != "Linux", reason="needs Linux")


def python(*args, **environment):
    done = subprocess.run(
        [sys.executable, *args], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize("target", TARGETS)
def test_kernels_and_stored_models_on_other_targets(target):
    if target == "avx2" and "+avx2" not in get_host_cpu_features():
        pytest.skip("this processor has no AVX2")
    names = ["kernels", "pickles"]
    if target == "bounds checks":
        names += ["contours", "edit_kernel", "string_samplers"]
    files = [str(TESTS / f"test_{name}.py") for name in names]
    assert " passed" in python(
        "-m", "pytest", "-q", "-p", "no:cacheprovider", *files, **TARGETS[target]
    )


def test_vector_loads_and_stores_honour_bounds_checks():
    script = """
import numba, numpy as np, pytest
from imbspace._core.simd import REGISTER_BYTES, load, store
copy = numba.njit(lambda a, source, target: store(a, target, load(a, source)))
copy(memory := np.zeros(REGISTER_BYTES + 1, np.uint8), 1, 1)
for places in [(2, 0), (0, 2), (-1, 0)]:
    print(pytest.raises(IndexError, copy, memory, *places).typename)
"""
    assert python("-c", script, NUMBA_BOUNDSCHECK="1").split() == ["IndexError"] * 3


def test_work_on_vectors_does_not_import_numba():
    script = """
import sys
from imbspace import OneVsAllSVM, PolynomialStar, metrics
X, y = [[0], [1], [2], [8], [9]], [0, 0, 0, 1, 1]
metrics.one_vs_all_report(OneVsAllSVM(PolynomialStar()).fit(X, y), X, y)
print("numba" in sys.modules)
"""
    assert python("-c", script) == "False"


@pytest.fixture
def install(tmp_path):
    source, fresh = Path(imbspace.__file__).parent, shutil.ignore_patterns("__pycache__")
    return shutil.copytree(source, tmp_path / "imbspace", ignore=fresh)


def distance_in(install, **environment):
    script = "from imbspace import edit; print(edit.distance('ab', 'c', normalize=True))"
    return python("-c", script, PYTHONPATH=str(install.parent), **environment)


@linux_only
def test_an_install_with_no_writable_cache(install):
    (wall := install / "_core" / "__pycache__").touch()  # unlike permissions, a file stops root too
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(wall / "cache"))
    assert distance_in(install, **places) == "0.8"
    assert not list(install.parent.rglob("*.nbi"))


def test_an_upgrade_over_an_old_cache(install):
    assert distance_in(install, NUMBA_CACHE_DIR="") == "0.8"
    assert list(install.rglob("*.nbi"))
    callee = install / "_core" / "metric.py"
    callee.write_text(callee.read_text().replace("return 2 * score /", "return 20 * score /"))
    assert distance_in(install, NUMBA_CACHE_DIR="") == "8.0"


def resample_and_search(_=None):
    X = twins.family(np.random.default_rng(0), 800, 120, 60)
    X_new, _ = StringSMOTE(random_state=0, n_jobs=2).fit_resample(X, np.arange(800) % 4 == 0)
    return StringNearestNeighbors(n_jobs=2).fit(X_new).kneighbors()


@pytest.mark.filterwarnings("error")
def test_from_several_threads():
    X = twins.family(np.random.default_rng(0), 800, 50, 20)
    shared = StringNearestNeighbors(n_jobs=2).fit(X)
    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(resample_and_search, range(4)):
            assert_array_equal(found, resample_and_search())
        singly = [rows for _, rows in pool.map(lambda query: shared.kneighbors([query]), X)]
    assert_array_equal(np.vstack(singly), shared.kneighbors(X)[1])


@linux_only
@pytest.mark.filterwarnings("ignore:.*fork")
def test_after_fork():
    expected = resample_and_search()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(resample_and_search).get(60), expected)


LONG_CALLS = """
import signal, numpy as np
from imbspace import *
from imbspace import edit
signal.signal(signal.SIGINT, signal.default_int_handler)
rng, costs = np.random.default_rng(0), EditCosts(gap=0.75)
def strings(count, length):
    return [row.tobytes() for row in rng.integers(4, size=(count, length), dtype=np.uint8)]
calls = [
    lambda n: edit.distance(*strings(2, 2000 * n), costs=costs),
    lambda n: edit.align(*strings(2, 2000 * n), costs=costs),
    lambda n: edit.pairwise_distances(strings(20, 2000 * n), n_jobs=2),
    lambda n: StringBorderline1().fit_resample(strings(99 * n, 20 * n), np.arange(99 * n) % 3 > 0),
    lambda n: OneVsAllSVM().fit(rng.random((500 * n, 50)), np.arange(500 * n) % 2),
    lambda n: OneVsAllSVM(kernel="edit").fit(strings(70 * n, 4 * n), np.arange(70 * n) % 2),
]
for call in calls:
    call(1)
for call in calls:
    try:
        print("started", flush=True)
        call(100)
        print("finished", flush=True)
    except KeyboardInterrupt:
        print("stopped", flush=True)
"""


@linux_only
def test_ctrl_c_stops_calls_that_would_run_for_minutes():
    with subprocess.Popen(
        [sys.executable, "-c", LONG_CALLS], stdout=subprocess.PIPE, text=True
    ) as child:
        try:
            for _ in range(6):
                assert child.stdout.readline() == "started\n"
                time.sleep(1)
                sent = time.monotonic()
                child.send_signal(signal.SIGINT)
                assert child.stdout.readline() == "stopped\n"
                assert time.monotonic() - sent < 1
        finally:
            child.kill()


UNDER_A_CAP = """
import resource, numpy as np, pytest
from scipy import sparse
from imbspace import *
from imbspace import edit
resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9, 2 * 10**9))
y, many, wide = [0, 0, 0, 1, 1], ["a"] * 40_000, sparse.eye_array(40_000)
for call, message in [
    (lambda: StringSMOTE(sampling_strategy=1e9).fit_resample(list("abcde"), y), "2,999,999,998"),
    (lambda: PolynomialMesh(sampling_strategy=1e8).fit_resample(np.eye(5), y), "299,999,998 new"),
    (lambda: PolynomialStar().fit_resample(wide, np.arange(40_000) < 10_000), "20,000 new"),
    (lambda: edit.pairwise_distances(many), "40,000 x 40,000.*6.4 GB.*2.0 GB"),
    (lambda: StringNearestNeighbors(30_000).fit(many).kneighbors(many), "30,000 neighbours"),
    (lambda: edit.align("a" * 200_001, ""), "200,001 symbols.*200,000"),
    (lambda: StringSMOTE().fit(["a", "a" * 10**8], [0, 1]), "Row 1.*100,000,000 symbols"),
]:
    print(pytest.raises(ValueError, call).match(message))
"""


@linux_only
def test_requests_past_the_limits_are_refused_under_a_memory_cap():
    assert python("-c", UNDER_A_CAP, OPENBLAS_NUM_THREADS="1").split() == ["True"] * 7


@linux_only
def test_the_longest_strings_align_within_256_mb():
    script = """
import numpy as np, re, Levenshtein
from pathlib import Path
from imbspace import edit
def memory(name):
    return 1024 * int(re.search(name + r":\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
a, b = map(bytes, np.random.default_rng(0).integers(4, size=(2, 200_000), dtype="u1"))
edit.align(a[:9], b[:9])
before, script = memory("VmRSS"), edit.align(a, b)
print(memory("VmHWM") - before, sum(x != y for x, y in script) - Levenshtein.distance(a, b))
"""
    used, excess = map(int, python("-c", script).split())
    assert used < 256e6
    assert excess == 0
