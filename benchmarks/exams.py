"""80 variants with papers, solutions and a quiz, beside plain SymPy finding 80 bare answers.

Then the same problem with every answer that a teacher would ask, set and marked.
"""

import random
import sys
import tempfile
from pathlib import Path

from timing import SYMDISCRIM, best, run

COUNT = 80
PROBLEM = """
symbols = ["pi_A", "pi_B"]
covariance = [[20, 14], [14, 20]]
classes.A = { mean = [30, 50], prior = "pi_A" }
classes.B = { mean = [40, 50], prior = "pi_B" }
"""
PEER = f"""
import derivations

for _ in range({COUNT}):
    print(derivations.sympy_bayes(*derivations.draw_bayes())[-1])
"""


def seconds_to_set(problem: str, folder: str, repeats: int) -> float:
    Path(folder, "problem.toml").write_text(problem)
    options = ["-n", COUNT, "--seed", random.randrange(10**6), "-o", "exam", "--force"]
    command = (*SYMDISCRIM, "exam", "problem.toml", *options)
    return best(*command, folder=folder, repeats=repeats).seconds


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        ours = seconds_to_set(f'ask = ["boundary"]{PROBLEM}', folder, repeats=3)
        whole = seconds_to_set(PROBLEM, folder, repeats=1)
        marking = run(*SYMDISCRIM, "mark", "exam", "exam/solutions", folder=folder).seconds
    theirs = best(sys.executable, "-c", PEER, folder=Path(__file__).parent, repeats=3).seconds
    print(f"{COUNT} variants: {ours:.2f} s, plain SymPy {theirs:.2f} s, {theirs / ours:.2f}x")
    print(f"With the default ask: set in {whole:.2f} s, solutions marked in {marking:.2f} s")
