"""The process that analyses, and how it leaves the cores to participants."""

import os
import resource
import sys
import time
from contextlib import ExitStack
from functools import partial

import pytest

from causelab.app.charts.render import render
from causelab.app.errors import Refusal
from causelab.app.plumbing.helper_process import Helper, HelperFailed
from causelab.app.studies.load import study_text
from tests.support.server import eventually


@pytest.fixture
def start():
    with ExitStack() as stack:

        def started(niceness=0, crowded=lambda: False, **options):
            stack.callback((helper := Helper(niceness, crowded, **options)).stop)
            return helper

        yield started


def test_a_helper_can_be_started_ahead_of_its_first_job(start):
    helper = start()
    helper.warm(partial(os.nice, 1))
    eventually(lambda: helper.busy)
    helper.warm(partial(os.nice, 1))
    assert helper.run(os.nice, 0) == min(os.nice(0) + 1, 19)


def test_the_helper_runs_apart_at_low_priority_and_outlives_its_failures(start):
    helper = start(niceness=1)
    first = helper.run(os.getpid)
    assert first != os.getpid()
    assert helper.run(os.nice, 0) == min(os.nice(0) + 1, 19)
    assert helper.run(print, "This must not land among the results.") is None
    with pytest.raises(Refusal, match="unknown study"):
        helper.run(study_text, "nothing")
    with pytest.raises(HelperFailed):
        helper.run(int, "not a number")
    assert helper.run(os.getpid) == first
    with pytest.raises(HelperFailed):
        helper.run(sys.exit)
    assert helper.run(os.getpid) != first


def test_a_helper_ends_when_it_has_been_idle_but_never_in_a_job(start):
    helper = start(idle_seconds=0.3)
    helper.run(os.getpid)
    helper.run(time.sleep, 0.5)
    last = helper.run(os.getpid)

    def has_ended():
        try:
            os.kill(last, 0)
        except ProcessLookupError:
            return True

    eventually(has_ended)
    assert helper.run(os.getpid) != last


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux lets a process choose its cores.")
def test_a_job_gives_way_only_in_a_crowd_and_gives_the_same_result(start):
    crowd = []
    helper = start(crowded=lambda: bool(crowd))
    figure = {"mark": "point", "data": {"sequence": {"start": 0, "stop": 50}}}

    def work():
        before = helper.run(resource.getrusage, resource.RUSAGE_SELF).ru_nvcsw
        total = helper.run(sum, range(5_000_000))
        dozes = helper.run(resource.getrusage, resource.RUSAGE_SELF).ru_nvcsw - before
        cores = helper.run(os.sched_getaffinity, 0)
        return dozes > 30, len(cores), (total, helper.run(render, figure, "svg"))

    alone = work()
    crowd.append("someone")
    assert work() == (True, 1, alone[2])
    crowd.clear()
    assert work() == alone == (False, len(os.sched_getaffinity(0)), alone[2])
