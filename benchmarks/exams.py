"""80 variants with papers, solutions and a quiz, beside plain SymPy finding 80 bare answers."""

import random
import sys
import tempfile
from pathlib import Path

from timing import SYMDISCRIM, best

COUNT = 80
PROBLEM = """
ask = ["boundary"]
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

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "problem.toml").write_text(PROBLEM)
        seed = random.randrange(10**6)
        options = ["-n", COUNT, "--seed", seed, "-o", "exam", "--force"]
        ours = best(*SYMDISCRIM, "exam", "problem.toml", *options, folder=folder, repeats=3).seconds
    theirs = best(sys.executable, "-c", PEER, folder=Path(__file__).parent, repeats=3).seconds
    print(f"{COUNT} variants: {ours:.2f} s, plain SymPy {theirs:.2f} s, {theirs / ours:.2f}x")
