import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

from symbounds import InputError
from symbounds.kernel.errors import LimitError
from symbounds.support.serving import MAX_MEMORY
from symbounds.support.workers import Failure, run_all, run_each, run_one


def refuse():
    raise InputError("no good")


def outcomes(tasks, timeout=30, jobs=2):
    return [outcome for outcome, _ in run_each(lambda task: task(), tasks, timeout=timeout, jobs=jobs)]


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False).stdout
    return bool(state.strip()) and not state.strip().startswith("Z")


def test_results_come_in_order():
    assert outcomes([lambda: time.sleep(0.1) or 1, lambda: 2, lambda: 3]) == [1, 2, 3]


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        (lambda: os.kill(os.getpid(), signal.SIGKILL), "crash"),
        (lambda: 1 / 0, "crash"),
        (refuse, "error"),
        pytest.param(
            lambda: bytearray(2 * MAX_MEMORY),
            "memory",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory"),
        ),
    ],
)
def test_a_failure_costs_only_its_own_task(task, cause):
    before, failure, after = outcomes([lambda: 1, task, lambda: 3], jobs=1)
    assert (before, failure.cause, after) == (1, cause, 3)


def test_the_time_limit_holds_inside_a_call_that_never_returns_to_python():
    failure, after = outcomes([lambda: sum(range(10**18)), lambda: 2], timeout=1, jobs=1)
    assert (failure.cause, after) == ("time", 2)


def test_closing_early_leaves_no_worker():
    results = run_each(lambda wait: time.sleep(wait) or os.getpid(), [0, 100], timeout=200, jobs=1)
    pid, _ = next(results)
    results.close()
    assert not is_running(pid)


def test_a_kept_worker_is_reused_and_replaced_when_it_dies():
    pid = run_one(os.getpid, timeout=30)
    assert run_one(os.getpid, timeout=30) == pid != os.getpid()
    assert isinstance(run_one(partial(os._exit, 3), timeout=30), Failure)
    assert run_one(os.getpid, timeout=30) != pid


@pytest.mark.parametrize(
    "call", ["run_one(partial(exec, TASK), timeout=100)", "list(run_each(exec, [TASK], timeout=100))"]
)
def test_ctrl_c_in_an_unguarded_script_leaves_no_worker(call, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from functools import partial\nfrom symbounds.support.workers import run_each, run_one\n"
        f"TASK = 'import os, time; os.write(2, b\"%d\\\\n\" % os.getpid()); time.sleep(100)'\n{call}\n"
    )
    restore = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job starts with it ignored
    with subprocess.Popen([sys.executable, script], stderr=subprocess.PIPE, preexec_fn=restore) as parent:
        worker = int(parent.stderr.readline())
        parent.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in parent.communicate(timeout=60)[1]
    assert not is_running(worker)


@pytest.mark.parametrize("jobs", [0, -1, 1.5, 10**6])
def test_a_bad_number_of_jobs_is_named(jobs):
    with pytest.raises(InputError, match="jobs"):
        outcomes([int], jobs=jobs)


def test_work_that_must_be_whole_reports_progress_and_raises_its_first_failure():
    seen = []
    options = {"timeout": 60, "failing": "no quotient", "progress": lambda *counts: seen.append(counts)}
    results = run_all(lambda divisor: 6 // divisor, [2, 3, 0, 1], **options)
    assert [next(results), next(results)] == [3, 2]
    with pytest.raises(LimitError, match="no quotient: ZeroDivisionError"):
        next(results)
    assert seen == [(1, 4), (2, 4)]


def test_a_closure_runs_in_another_process():
    parent = os.getpid()
    assert run_one(lambda: os.getpid() != parent, timeout=60, fork=True) is True
