"""Solve seeded random problems of every kind, and compare with independent numerical answers.

    python benchmarks/random_problems.py [COUNT] [--first N] [--kind NAME] [--read-back]

Problem N is always the same, so `--first N 1` repeats one and prints it. Its answers meet three
witnesses: the NumPy check, an oracle on SciPy that reads the numbers as they were generated, and
the same problem in another order and other units. With `--read-back`, `check` then reads every line
of the printed solution, and a line that it calls wrong is a disagreement.
A refusal is a clear message in place of a solution. For contradictory givens it is the only right
result, and counts as agreement. The exit status is 1 after a disagreement or a crash.
"""

import argparse
import json
import os
import signal
import sys
import time
import traceback
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from drawn import curves, general, given, kinds, plain, tables
from drawn.comparison import oracle_faults
from drawn.extremes import contradiction
from drawn.rates import rate_faults
from drawn.twins import twin_faults

import symdiscrim
from symdiscrim.core.errors import InputError

# These kinds bring their own oracles, and have no twin.
MODULES = (general, curves, tables, given, plain)
ORACLES = {kind: module.faults for module in MODULES for kind in module.KINDS}
KINDS = [*kinds.KINDS, *ORACLES]
SAMPLES = 20_000
MOST_SECONDS = 120
VERDICTS = ("agreed", "disagreed", "refused", "unchecked", "crashed")


def judge_contradiction(problem, *_):
    try:
        symdiscrim.solve(problem).latex()
    except InputError as refusal:
        is_clear = refusal.where and refusal.why
        return ("agreed", "") if is_clear else ("disagreed", f"no key is named: {refusal}")
    return "disagreed", "solved, though its givens contradict each other"


def usual_faults(number):
    return lambda problem, solution: [
        *oracle_faults(problem, solution, Random(number)),
        *rate_faults(problem, solution.answers),
        *twin_faults(problem, solution.answers, Random(number)),
    ]


def read_back(problem, printed, lines):
    """Check every printed line as if it were a student's, and count the verdicts in `lines`."""
    for entry in symdiscrim.check(problem, text=printed).entries:
        lines[str(entry.verdict)] += 1
        if entry.verdict == "wrong":
            yield f"printed, and called wrong: {entry.source[:300]}"


def judge(problem, number, lines):
    try:
        solution = symdiscrim.solve(problem, simulate=False)
        solution.latex()  # with its figures
    except InputError as refusal:
        return "refused", str(refusal)
    report = solution.simulate(SAMPLES, number)
    faults = [json.dumps(check.json()) for check in report.failures]
    with np.errstate(all="ignore"):
        faults += ORACLES.get(KINDS[number % len(KINDS)], usual_faults(number))(problem, solution)
    if lines is not None:
        faults += read_back(problem, solution.latex(figures=False), lines)
    if faults:
        return "disagreed", "\n    ".join(faults[:3])
    if report.unchecked or not report.agrees:
        return "unchecked", ", ".join(report.unchecked)
    return "agreed", ""


def give_up(*_):
    raise TimeoutError(f"no answer in {MOST_SECONDS} s")


def run(is_read_back, number):
    kind = KINDS[number % len(KINDS)]
    problem, start, lines = kind(Random(number)), time.process_time(), Counter()
    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(MOST_SECONDS)
    try:
        judged = judge_contradiction if kind is contradiction else judge
        verdict, detail = judged(problem, number, lines if is_read_back else None)
    except Exception as crash:
        frame = traceback.extract_tb(crash.__traceback__)
        ours = [f for f in frame if "symdiscrim" in f.filename][-1:] or frame[-1:]
        verdict, detail = "crashed", f"{crash!r} at {ours[0].filename}:{ours[0].lineno}"
    signal.alarm(0)
    return kind.__name__, verdict, detail, problem, time.process_time() - start, lines


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("count", type=int, nargs="?", default=480)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--kind", action="append", choices=[kind.__name__ for kind in KINDS])
    parser.add_argument("--processes", type=int, default=2)
    parser.add_argument("--read-back", action="store_true")
    options = parser.parse_args()
    every = range(options.first, options.first + options.count * len(KINDS))
    wanted = [
        n for n in every if not options.kind or KINDS[n % len(KINDS)].__name__ in options.kind
    ]
    numbers, counts, seconds = wanted[: options.count], defaultdict(Counter), Counter()
    lines = Counter()
    with ProcessPoolExecutor(options.processes) as pool:
        results = pool.map(partial(run, options.read_back), numbers, chunksize=4)
        for number, result in zip(numbers, results, strict=True):
            kind, verdict, detail, problem, spent, read = result
            lines += read
            for key in (kind, "all"):
                counts[key][verdict] += 1
                seconds[key] += spent
            if verdict != "agreed":
                print(f"{number} {kind} {verdict}: {detail}", flush=True)
            if options.count == 1:
                print(json.dumps(problem))
    print(f"{'':14}", *(f"{heading:>10}" for heading in (*VERDICTS, "ms each")))
    for kind in sorted(counts, key="all".__eq__):
        each = 1000 * seconds[kind] / counts[kind].total()
        print(f"{kind:14}", *(f"{counts[kind][v]:10}" for v in VERDICTS), f"{each:10.0f}")
    if options.read_back:
        print(f"Printed lines read back: {lines.total()}", dict(lines.most_common()))
    sys.exit(bool(counts["all"]["disagreed"] or counts["all"]["crashed"]))


if __name__ == "__main__":
    main()
