"""Seeded scripts, half with one planted mistake; and the time for a line, beside Math-Verify.

Math-Verify pins another ANTLR, so give the Python of its own environment:
MATH_VERIFY_PYTHON=path/to/python python benchmarks/marking.py [SCRIPTS [FIRST_SEED]]
"""

import json
import os
import random
import subprocess
import sys
import time
from collections import Counter
from statistics import quantiles

from student_work import script
from student_work.variations import renamed, with_asides

from symdiscrim.marking import Key, Verdict, check, mark
from symdiscrim.reading.problem_file import read_problem

WARM_UP, LINES = 40, 500  # both programs load their parsers on the first lines
PEER = """
import json, sys, time
from math_verify import parse, verify
for lines in json.load(sys.stdin):
    start = time.process_time()
    verdicts = [bool(verify(parse(f"${a}$"), parse(f"${b}$"))) for a, b, _ in lines]
print(json.dumps([time.process_time() - start, verdicts]))
"""


def is_accused_when_varied(work, seed):
    draw = random.Random(seed)
    page = with_asides(renamed(work.page, draw), work.problem, draw)
    return check(work.question, text=page.text).first_error is not None


def accuracy(count, first):
    tally = Counter()
    for seed in range(first, first + count):
        work = script(seed)
        start = time.process_time()
        report = check(work.problem, text=work.text)
        tally["seconds"] += time.process_time() - start
        verdicts = Counter(entry.verdict for entry in report.entries)
        tally.update(lines=verdicts.total(), unchecked=verdicts[Verdict.UNCHECKED])
        tally.update(differs=verdicts[Verdict.DIFFERS])
        if work.wrong_line is None:
            tally.update(right=1, accused=report.first_error is not None)
            tally.update(clean=report.status == 0, varied=is_accused_when_varied(work, seed))
            continue
        slips = {slip for e in report.entries if e.line == work.wrong_line for slip in e.slips}
        tally.update(planted=1, passed=report.status == 0, named=work.slip in slips)
        tally.update(found=report.first_error == work.wrong_line, twice=verdicts[Verdict.WRONG] > 1)
    print(f"right scripts accused       {tally['accused']} of {tally['right']}")
    print(f"  with new letters, asides  {tally['varied']} of {tally['right']}")
    print(f"right scripts wholly clean  {tally['clean']} of {tally['right']}")
    for key, label in [
        ("passed", "mistakes passed as right"),
        ("found", "first wrong line found"),
        ("named", "slip among those named"),
        ("twice", "one mistake counted twice"),
    ]:
        print(f"{label:<28}{tally[key]} of {tally['planted']}")
    print(f"lines unchecked             {tally['unchecked']} of {tally['lines']}")
    print(f"lines that only differ      {tally['differs']} of {tally['lines']}")
    print(f"a script, from its problem  {1000 * tally['seconds'] / count:.0f} ms")


def equality(draw):
    """Two sides in LaTeX, and whether they are equal. One in five is not."""
    a, b, c, d = (draw.randint(2, 40) for _ in range(4))
    e = draw.random() < 0.2
    left, right = draw.choice([
        (rf"\frac{{{a}}}{{{b}}} + \frac{{{c}}}{{{d}}}", f"{a * d + b * c + e}/{b * d}"),
        (rf"(x + {a})({b}x + {c})", rf"{b}x^2 + {a * b + c + e}x + {a * c}"),
        (rf"{a}(x_1 - {b})^2 + {c}x_2", rf"{a}x_1^2 - {2 * a * b}x_1 + {c}x_2 + {a * b * b + e}"),
        (rf"\ln {a} + \ln {b}", rf"\ln {a * b + e}"),
        (rf"\sqrt{{{a * a * b}}}", rf"{a + e}\sqrt{{{b}}}"),
        (rf"{a} \cdot {d} - {b} \cdot {c}", f"{a * d - b * c + e}"),
        (
            rf"{a}\begin{{pmatrix}} {b} & 1 \\ 1 & {c} \end{{pmatrix}}",
            rf"\begin{{pmatrix}} {a * b} & {a} \\ {a} & {a * c + e} \end{{pmatrix}}",
        ),
    ])  # fmt: skip
    return left, right, not e


def speed():
    draw = random.Random()
    batches = [[equality(draw) for _ in range(count)] for count in (WARM_UP, LINES)]
    key, truth = Key(), [holds for *_, holds in batches[1]]
    for lines in batches:
        start = time.process_time()
        verdicts = [mark(key, f"${left} = {right}$").status == 0 for left, right, _ in lines]
    results = {"symdiscrim": (time.process_time() - start, verdicts)}
    if python := os.environ.get("MATH_VERIFY_PYTHON"):
        pairs = json.dumps(batches)
        done = subprocess.run(
            [python, "-c", PEER], input=pairs, text=True, capture_output=True, check=True
        )
        results["Math-Verify"] = json.loads(done.stdout)
    else:
        print("Math-Verify is left out: MATH_VERIFY_PYTHON is not set")
    for name, (seconds, found) in results.items():
        right = sum(a == b for a, b in zip(found, truth, strict=True))
        print(
            f"{name:<12}{1000 * seconds / LINES:6.2f} ms a line, {right} of {LINES} judged rightly"
        )


def speed_with_a_problem():
    """Right scripts, each against a key that has marked one before."""
    works = [work for work in map(script, range(0, 112, 2)) if work.problem]
    keys = [Key(read_problem(work.problem)) for work in works]
    for _ in range(2):
        start = time.process_time()
        lines = sum(len(mark(key, w.text).entries) for key, w in zip(keys, works, strict=True))
    print(f"against an open key {1000 * (time.process_time() - start) / lines:.2f} ms a line")


def speed_while_typing():
    """Scripts of 5 to 20 lines, half with a mistake, checked again after each new line."""
    seconds = []
    for work in (work for work in map(script, range(28)) if work.problem):
        lines = work.text.splitlines()
        for count in range(1, len(lines) + 1) if 5 <= len(lines) <= 20 else ():
            start = time.process_time()
            check(work.problem, text="\n".join(lines[:count]))
            seconds += [time.process_time() - start] if count >= 5 else []
    cuts = quantiles(seconds, n=10)
    print(f"after each new line {1000 * cuts[4]:.0f} ms, and 1 in 10 over {1000 * cuts[8]:.0f} ms")


if __name__ == "__main__":
    speed()
    speed_with_a_problem()
    speed_while_typing()
    accuracy(*[int(a) for a in [*sys.argv[1:], *[1000, 0][len(sys.argv) - 1 :]]])
