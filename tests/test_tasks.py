import io
import time

from matcher.store.tasks import claim_next, enqueue, record_progress
from matcher.tasks.queue import WORKER_DIED


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def test_a_worker_trains_stops_and_resumes(demo):
    demo.train_in_background(["gru"], "paper", {"epochs": 100_000, "hidden_size": 16})
    wait_until(lambda: demo.runs() and len(demo.runs()[0].history()) > 2)
    assert demo.runs()[0].state == "training"
    assert len(demo.rank("demo-job-01", ranker="keywords")) > 0
    for _ in range(2):
        demo.tasks.stop("train")
        wait_until(lambda: demo.tasks.current("train").state == "stopped")
        (run,) = demo.runs()
        epochs = len(run.history())
        assert run.state == "stopped"
        demo.tasks.submit("train", resume=run.run_id)
        wait_until(lambda run=run, epochs=epochs: len(run.history()) > epochs)
    demo.tasks.stop("train")
    wait_until(lambda: not demo.tasks.current("train").active)
    assert [epoch["epoch"] for epoch in run.history()] == list(range(len(run.history())))


def test_a_failure_is_reported_and_not_retried_unasked(workspace):
    workspace.tasks.ensure("embed", {"ranker": "gru"})
    failed = wait_until(lambda: not (task := workspace.tasks.current("embed")).active and task)
    assert failed.state == "failed"
    assert "No GRU head" in failed.message
    workspace.tasks.ensure("embed", {"ranker": "gru"})
    assert workspace.tasks.current("embed") == failed


def test_a_dead_workers_task_is_marked_as_failed(workspace):
    enqueue(workspace.database, "train", {})
    claim_next(workspace.database, "train")
    assert workspace.tasks.current("train").message == WORKER_DIED


def test_a_task_that_a_restore_removed_stops(workspace):
    enqueue(workspace.database, "embed", {})
    task = claim_next(workspace.database, "embed")
    assert not record_progress(workspace.database, task.task_id, 0.1, "Embedding")
    workspace.oversight.back_up(backup := io.BytesIO())
    workspace.oversight.restore(backup)
    assert record_progress(workspace.database, task.task_id, 0.2, "Embedding")
