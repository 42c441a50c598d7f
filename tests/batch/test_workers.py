import subprocess
import sys

from schemafilter.batch.job import Job, Outcome
from schemafilter.batch.pool import run_in_workers
from schemafilter.doubts import doubt, doubts_raised
from schemafilter.pages.load import Limits, PageSource

PARENT = """
import os, time
from schemafilter.batch.job import Job
from schemafilter.batch.pool import _Pool
from schemafilter.pages.limits import Limits

pool = _Pool(Job([], Limits()), 1)
print(pool._executor.submit(os.getpid).result(), flush=True)
time.sleep(60)
"""


def test_workers_end_when_their_parent_is_killed():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", PARENT], **pipes) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        # The workers share the pipe, so it ends only when all of them have.
        assert parent.communicate(timeout=30)[0] == b""


def test_a_workers_doubts_reach_its_parent_in_order():
    class Doubting(Job):
        def run(self, source):
            doubt(f"of {source.name}", page=source.name)
            return Outcome()

    with doubts_raised() as heard:
        list(run_in_workers(Doubting([], Limits()), map(PageSource, "ab"), 1))
    assert [raised.page for raised in heard] == ["a", "b"]
