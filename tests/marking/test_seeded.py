"""A slice of the benchmark: one right and one wrong script of each kind."""

import pytest

from benchmarks.student_work import KINDS, script
from symdiscrim import check


@pytest.mark.parametrize("seed", range(2 * len(KINDS)))
def test_the_planted_mistake_and_no_other_is_found_and_named(seed):
    work = script(seed)
    report = check(work.problem, text=work.text)
    wrong = [entry for entry in report.entries if entry.verdict == "wrong"]
    assert [entry.line for entry in wrong] == ([work.wrong_line] if work.slip else [])
    assert all(work.slip in entry.slips for entry in wrong)
    assert report.status == (1 if work.slip else 0)
