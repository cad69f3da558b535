"""Each limit: input at it is read, and input past it is refused in little memory."""

import json
import re
import subprocess
import sys

import pytest

from tests.reading import oversized
from tests.reading.oversized import LIMITS, OTHERS, VAST, refusal


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("the memory cap is Linux's")
    folder = tmp_path_factory.mktemp("limits")
    command = [sys.executable, oversized.__file__]
    return json.loads(subprocess.check_output(command, cwd=folder, timeout=300))


@pytest.mark.parametrize("name", LIMITS)
def test_input_at_a_limit_is_read(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert refusal(LIMITS[name].make(LIMITS[name].most)) == "accepted"


def test_input_just_past_a_limit_and_far_past_it_is_told_the_limit(refusals):
    untold = [
        (name, message)
        for name, limit in (LIMITS | VAST).items()
        for message in refusals[name]
        if not re.search(limit.message, message)
    ]
    assert untold == []


def test_short_input_that_would_grow_past_the_limits_is_refused(refusals):
    assert [name for name in OTHERS if not re.search("limit|too large", refusals[name])] == []
