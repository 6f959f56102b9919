"""The threads that every n_jobs runs on."""

import threading

import pytest

from imbspace._parallel import Workers


def test_results_keep_the_order_of_the_tasks_and_no_thread_is_left():
    second_done, before = threading.Event(), set(threading.enumerate())

    def task(number):
        if number == 0:
            assert second_done.wait(10)
        second_done.set()
        return number

    assert list(Workers(2).run(task, [(n,) for n in range(9)], "")) == list(range(9))
    assert set(threading.enumerate()) <= before


@pytest.mark.parametrize("error", [IndexError, SystemExit])
def test_an_error_reaches_the_caller_and_drops_the_waiting_tasks(error):
    started, raised, before = [], threading.Event(), set(threading.enumerate())

    def task(number):
        started.append(number)
        if number == 0:
            raise error("from the task")
        raised.wait(10)

    with pytest.raises(error, match="from the task"):
        list(Workers(2).run(task, [(n,) for n in range(100)], ""))
    raised.set()
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
    assert len(started) <= 3
