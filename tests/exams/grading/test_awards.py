"""Which step of a scheme pays for a mistake. Each part's own marks are set beside its question."""

import pytest

import symdiscrim

# W = [[4, 1], [1, 8]] and d = (-4, -1). The 6 marks of (b) are 1.5 for |S|, 1.5 for S⁻¹, 3 for w.
ROWS = {
    "classes": {"A": {"rows": [[1, 2], [2, 4], [3, 3]]}, "B": {"rows": [[5, 3], [6, 6], [7, 3]]}},
    "parts": [{"ask": ["covariance"], "marks": 3}, {"ask": ["weights"], "marks": 6}],
}
# Δ² = 37/11, and Δ = 1.834.
MEANS = {
    "covariance": [[4, 1], [1, 3]],
    "classes": {"A": {"mean": [1, 2]}, "B": {"mean": [4, 1]}},
    "parts": [{"ask": ["separation"], "marks": 4}],
}
# Prior times likelihood earns 2 of the 6 marks.
CHANCES = {
    "classes": {"A": {"prior": 0.6, "likelihood": 0.35}, "B": {"prior": 0.4, "likelihood": 0.85}},
    "parts": [{"ask": ["posteriors"], "marks": 6}],
}
# The true area is 0.8.
SCORES = {
    "classes": {"A": {"rows": [1, 3, 4, 6]}, "B": {"rows": [2, 5, 7, 8, 9]}},
    "parts": [{"ask": ["roc"], "marks": 4}, {"ask": ["auc"], "marks": 2}],
}
SCATTER = "(a) S = [[1, 0.25], [0.25, 2]]\n(b) W = [[4, 1], [1, 8]]\n"
CORNERS = "(a) (0, 0), (0, 0.6), (0.5, 0.6), (0.5, 0.8), (1, 0.8), (1, 1)\n"


@pytest.mark.parametrize(
    ("problem", "work", "marks", "pending"),
    [
        (ROWS, SCATTER + "W^-1 = (1/31)[[8, 2], [2, 5]]\nw = (1/31)(-34, -13)", 7.5, 0),
        (MEANS, "Δ = 1.834", 0, 4),
        (MEANS, "Δ = sqrt(37/11) = 1.834", 4, 0),
        (MEANS, "Δ^2 = 3.364\nΔ = 1.834", 4, 0),
        (CHANCES, "P(A|x) = 0.6*0.35 = 0.21\nP(B|x) = 0.4*0.85 = 0.34", 2, 0),
        (SCORES, CORNERS + "(b) AUC = 0.70", 2, 0),
        (SCORES, CORNERS + "(b) AUC = 0.65", 0, 0),
        (SCORES, "(a) (0, 0), (0, 0.6), (0.75, 1), (1, 1)\n(b) AUC = 0.85", 0, 6),
    ],
)
def test_a_mistake_costs_its_own_step_and_no_other(problem, work, marks, pending, tmp_path):
    symdiscrim.exam(problem, output=tmp_path / "exam", as_set=True, format="md")
    (script := tmp_path / "Lee.txt").write_text(work, "utf-8")
    result = symdiscrim.mark(tmp_path / "exam", script).results["Lee"]
    assert (result.marks, result.pending) == (marks, pending)
