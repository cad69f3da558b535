"""Two derivations to LaTeX on fresh numbers, beside plain SymPy, Maxima and scikit-learn.

The peers print only results, as we do at the depth "answers". At "exam" we add all the working.
"""

import random
import shutil
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import sympy as sp
from timing import SYMDISCRIM, best, run

import symdiscrim

COUNT = 100
STAGES = ("reading and answering", "the working", "layout and LaTeX")
SCRIPT = """
import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

X = np.array({rows})
rule = LinearDiscriminantAnalysis().fit(X, [0, 0, 0, 1, 1, 1, 1])
print(rule.coef_, rule.intercept_)
"""
MAXIMA = """
display2d: false$
bayes(S, a, b) := block([P: invert(S), x: matrix([x1], [x2]), A, B, f],
  A: expand(transpose(x - a) . P . (x - a)), B: expand(transpose(x - b) . P . (x - b)),
  f: expand(log(pA/pB) - (A - B)/2),
  map(tex1, [determinant(S), P, A, B, f, expand(solve(f, x2))]))$
squares(z) := block([m: lsum(v, v, z)/length(z)], expand(lsum((v - m)^2, v, z)))$
ratio(g, h) := block([y, z, T, B, F, roots],
  y: map(lambda([r], r[1]*k + r[2]), g), z: map(lambda([r], r[1]*k + r[2]), h),
  T: squares(append(y, z)), B: factor(T - squares(y) - squares(z)), F: B/T,
  roots: solve(num(factor(diff(F, k))), k),
  map(tex1, [T, B, F, roots, map(lambda([r], subst(r, F)), roots)]))$
cases: {cases}$
start: elapsed_real_time()$
for i thru 10 do for c in cases do apply({name}, c)$
print("seconds", (elapsed_real_time() - start)/10)$
"""


def draw_bayes():
    cross = random.randint(1, 9)
    covariance = [[random.randint(10, 30), cross], [cross, random.randint(10, 30)]]
    return covariance, *([random.randint(low, low + 9) for _ in "xy"] for low in (0, 200))


def draw_ratio():
    while True:
        groups = [[[random.randint(0, 19) + n for _ in "xy"] for _ in range(n)] for n in (3, 4)]
        first = sp.Matrix([[1, *row] for row in groups[0]])
        if first.det() and 4 * sum(first[:, 1]) != 3 * sum(row[0] for row in groups[1]):
            return groups


def bayes_problem(covariance, a, b):
    classes = {"A": {"mean": a, "prior": "pi_A"}, "B": {"mean": b, "prior": "pi_B"}}
    givens = {"symbols": ["pi_A", "pi_B"], "covariance": covariance, "classes": classes}
    return givens | {"ask": ["boundary"]}


def ratio_problem(first, second):
    classes = {"G1": {"rows": first}, "G2": {"rows": second}}
    return {"classes": classes, "rule": "fisher", "ask": ["ratio", "stationary_points"]}


def our_stages(problem, depth):
    """The seconds that each of STAGES takes."""
    times = [time.perf_counter()]
    solution = symdiscrim.solve(problem, simulate=False, depth=depth, figures=False)
    times.append(time.perf_counter())
    solution.derivation  # noqa: B018
    times.append(time.perf_counter())
    solution.latex()
    return [end - start for start, end in pairwise([*times, time.perf_counter()])]


def our_milliseconds(problems, depth):
    _, *timed = (our_stages(problem, depth) for problem in problems)
    return [1000 * fmean(stage) for stage in zip(*timed, strict=True)]


def sympy_bayes(covariance, a, b):
    x, (pa, pb) = sp.Matrix(sp.symbols("x1 x2")), sp.symbols("pi_A pi_B", positive=True)
    matrix = sp.Matrix(covariance)
    inverse = matrix.inv()
    forms = [sp.expand(((x - sp.Matrix(m)).T * inverse * (x - sp.Matrix(m)))[0]) for m in (a, b)]
    f = sp.simplify(sp.log(pa / pb) - (forms[0] - forms[1]) / 2)
    return list(map(sp.latex, [matrix.det(), inverse, *forms, f, sp.solve(f, x[1])]))


def sympy_ratio(first, second):
    def squares(z):
        return sp.expand(sum((v - sum(z) / len(z)) ** 2 for v in z))

    k = sp.Symbol("k")
    y, z = ([a * k + b for a, b in rows] for rows in (first, second))
    total = squares(y + z)
    between = sp.factor(total - squares(y) - squares(z))
    ratio = between / total
    roots = sp.solve(sp.simplify(ratio.diff(k)), k)
    return list(map(sp.latex, [total, between, ratio, roots, [ratio.subs(k, r) for r in roots]]))


def milliseconds(derive, cases):
    derive(*cases[0])
    start = time.perf_counter()
    for case in cases[1:]:
        derive(*case)
    return 1000 * (time.perf_counter() - start) / (len(cases) - 1)


def maxima_milliseconds(name, cases, folder):
    if name == "bayes":
        cases = [f"[matrix({s[0]}, {s[1]}), transpose({a}), transpose({b})]" for s, a, b in cases]
    script = Path(folder, "peer.mac")
    script.write_text(MAXIMA.format(name=name, cases=f"[{', '.join(map(str, cases))}]"))
    output = run("maxima", "--very-quiet", "-b", script).output
    return 1000 * float(output.rpartition("seconds ")[2].split()[0]) / len(cases)


def in_process(folder):
    kinds = {
        "bayes": (draw_bayes, bayes_problem, sympy_bayes),
        "ratio": (draw_ratio, ratio_problem, sympy_ratio),
    }
    for name, (draw, stated, plain) in kinds.items():
        cases = [draw() for _ in range(COUNT)]
        peers = {"plain SymPy": milliseconds(plain, cases[:30])}
        if shutil.which("maxima"):
            peers["Maxima"] = maxima_milliseconds(name, cases, folder)
        for depth in ("answers", "exam"):
            stages = our_milliseconds([stated(*draw()) for _ in range(COUNT)], depth)
            mine = sum(stages)
            print(f"{name} to LaTeX, depth {depth}: {mine:.1f} ms")
            for peer, theirs in peers.items():
                print(f"  {peer}: {theirs:.1f} ms, {theirs / mine:.2f}x")
            print(*(f"  {stage}: {ms:.1f} ms" for stage, ms in zip(STAGES, stages, strict=True)))


def whole_process(folder):
    first, second = draw_ratio()
    Path(folder, "p.toml").write_text(f"[classes.A]\nrows = {first}\n[classes.B]\nrows = {second}")
    mine = best(
        *SYMDISCRIM, "solve", "p.toml", "--no-simulate", "-o", "p.tex", folder=folder
    ).seconds
    theirs = best(sys.executable, "-c", SCRIPT.format(rows=first + second)).seconds
    print(f"solve to .tex: {mine:.2f} s, scikit-learn script {theirs:.2f} s, {theirs / mine:.2f}x")
    print(f"import sympy alone: {best(sys.executable, '-c', 'import sympy').seconds:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        whole_process(scratch)
        in_process(scratch)
