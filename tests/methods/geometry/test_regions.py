"""Three or more classes: scores, boundaries, regions, and the pairwise rule."""

import numpy as np
import pytest
import sympy as sp

import symdiscrim
from symdiscrim.core.errors import InputError
from symdiscrim.methods.geometry.polygons import territory
from tests.methods.geometry.problems import EYE, LABELS, is_multiple, random_classes, solved, x1, x2

R = sp.Rational


def test_johnson_and_wichern():
    """Applied Multivariate Statistical Analysis, example 11.10: −1.943, −8.158 and −0.350."""
    rows = [[-2, 5], [0, 3], [-1, 1]], [[0, 6], [2, 4], [1, 2]], [[1, -2], [0, 0], [-1, -4]]
    classes = zip("ABC", rows, ["1/4", "1/4", "1/2"], strict=True)
    problem = {"classes": {k: {"rows": r, "prior": p} for k, r, p in classes}}
    scores = symdiscrim.solve(problem, simulate=False).answers["scores"]
    found = [float(score.subs({x1: -2, x2: -1})) for score in scores.values()]
    assert found == pytest.approx([-1.943, -8.158, -0.350], abs=1e-3)


def _extents(s):
    edges = {(k, j): e for k in s.classes for j, e in s[territory(k)].edges.items() if k < j}
    return {f"{LABELS[k]}{LABELS[j]}": (e.low, e.high) for (k, j), e in edges.items()}


@pytest.mark.parametrize(
    ("means", "priors", "extents"),
    [
        ([[0, 0], [2, 0], [0, 4]], None, {"AB": (None, 2), "AC": (None, 1), "BC": (1, None)}),
        ([[0, 0], [1, 1], [3, 3]], None, {"AB": (None, None), "BC": (None, None)}),
        ([[0, 0], [1, 1], [2, 2]], ["9/20", "1/10", "9/20"], {"AC": (None, None)}),
        (
            [[1, 1], [-1, 1], [-1, -1], [1, -1]],
            None,
            {"AB": (0, None), "AD": (0, None), "BC": (None, 0), "CD": (None, 0)},
        ),
        (
            [[0, 0], [0, 2], [2, -2], [-2, -2]],
            None,
            {"AB": (-3, 3), "AC": (0, 3), "AD": (-3, 0)}
            | {"BC": (3, None), "BD": (None, -3), "CD": (None, -2)},
        ),
    ],
)
def test_the_parts_that_bound_a_region(means, priors, extents):
    assert _extents(solved(means, None, priors, covariance=EYE).sheet) == extents


def test_an_empty_region_is_named_and_always_wrong():
    solution = solved([[0, 0], [1, 1], [2, 2]], None, ["9/20", "1/10", "9/20"], covariance=EYE)
    assert "class B never hold together" in solution.text()
    assert solution.answers["class_errors"]["B"] == 1


def test_even_costs_move_a_boundary_as_priors_do():
    costs = [[0, 4, 4], [1, 0, 1], [1, 1, 0]]
    found = solved([[0, 0], [2, 0], [0, 2]], costs=costs, covariance=EYE).answers["boundaries"]
    assert is_multiple(found["A|B"], x1 - 1 - sp.log(2))
    assert is_multiple(found["B|C"], x1 - x2)


def test_uneven_costs_bring_in_the_third_density():
    costs = [[0, 1, 3], [1, 0, 1], [1, 1, 0]]
    found = solved([[0, 0], [2, 0], [0, 2]], costs=costs, covariance=EYE).answers["boundaries"]
    assert is_multiple(found["B|C"], 2 + sp.exp(2 * x1 - 2) - sp.exp(2 * x2 - 2))


@pytest.mark.parametrize("seed", range(6))
def test_polygons_hold_the_points_of_greatest_score(seed):
    means, (covariance, *_), priors = random_classes(seed, 5 + seed % 2 * 3, 2)
    s = solved(means, None, priors, covariance=covariance, ask=["boundaries"]).sheet
    points = np.random.default_rng(seed).normal(0, 6, (400, 2))
    gaps = points[:, None] - np.array(means)
    distances = np.einsum("nki,ij,nkj->nk", gaps, np.linalg.inv(covariance), gaps)
    best = (np.log([float(R(p)) for p in priors]) - distances / 2).argmax(axis=1)
    for k in s.classes:
        lines = [[float(c) for c in vars(e.line).values()] for e in s[territory(k)].sides.values()]
        inside = (np.c_[points, np.ones(400)] @ np.reshape(lines, (-1, 3)).T > 0).all(axis=1)
        assert ((inside & (not s[territory(k)].is_empty)) == (best == k)).all()


@pytest.mark.parametrize(("seed", "size"), [(0, 2), (1, 3), (2, 5)])
def test_quadratic_decisions_agree_with_scikit_learn(seed, size):
    analysis = pytest.importorskip("sklearn.discriminant_analysis")
    generator, labels = np.random.default_rng(seed), np.repeat(list("ABC"), 400)
    rows = (generator.normal(0, 9, (1200, size)) * np.repeat([1, 2, 3], 400)[:, None]).round()
    points = generator.integers(-30, 30, (25, size))
    problem = {"data": rows, "class_column": list(labels), "points": points.tolist()}
    keys = {"model": "quadratic", "ask": ["decisions"], "simulate": False}
    peer = analysis.QuadraticDiscriminantAnalysis().fit(rows, labels).predict(points)
    assert symdiscrim.solve(problem, **keys).answers["decisions"] == list(peer)


def test_the_pairwise_rule_by_hand():
    """The pooled matrices are diag(1, 1), diag(2, 1) and diag(2, 1)."""
    means, spreads = [[0, 0], [2, 0], [2, 2]], [EYE, EYE, [[3, 0], [0, 1]]]
    points = [[0, 0], [1, 0], ["9/10", "21/20"], ["11/10", "49/50"], ["9/10", "11/10"]]
    solution = solved(means, spreads, rule="pairwise", points=points)
    found = solution.answers["boundaries"]
    expected = {"A|B": x1 - 1, "A|C": x1 + 2 * x2 - 3, "B|C": x2 - 1}
    assert all(is_multiple(found[pair], line) for pair, line in expected.items())
    assert solution.answers["decisions"] == ["A", ["A", "B"], ["A", "C"], "B", "C"]
    assert "there are no such points" in solution.text()


@pytest.mark.parametrize("seed", range(4))
def test_the_pairwise_rule_against_counting(seed):
    means, covariances, _ = random_classes(seed, 3, 2 + seed % 2)
    answers = solved(means, covariances, rule="pairwise").answers
    generator, rejected = np.random.default_rng(seed), 0
    m, c = np.array(means), np.array(covariances)
    for k, label in enumerate("ABC"):
        draws = generator.multivariate_normal(m[k], c[k], 200_000)
        lead = [
            [
                (draws - (m[i] + m[j]) / 2) @ np.linalg.solve(c[i] + c[j], m[i] - m[j])
                for j in range(3)
            ]
            for i in range(3)
        ]
        shares = (np.array(lead) >= 0).all(axis=1).mean(axis=1)
        assert float(answers["class_errors"][label]) == pytest.approx(
            shares.sum() - shares[k], abs=5e-3
        )
        rejected += (1 - shares.sum()) / 3
    assert float(answers["reject_rate"]) == pytest.approx(rejected, abs=2e-3)


def test_a_singular_pair_is_named():
    rows = {"A": [[0, 0], [1, 0]], "B": [[0, 2], [2, 2]], "C": [[5, 1], [6, 4]]}
    problem = {"rule": "pairwise", "classes": {k: {"rows": r} for k, r in rows.items()}}
    with pytest.raises(InputError, match="covariance of A and B is singular"):
        symdiscrim.solve(problem, simulate=False)


def test_densities_with_different_supports_have_no_single_equation():
    classes = {k: {"distribution": f"Uniform({i}, {2 * i + 2})"} for i, k in enumerate("ABC")}
    with pytest.raises(InputError, match="take different values"):
        symdiscrim.solve({"classes": classes, "ask": ["boundaries"]}, simulate=False)


def test_a_class_that_is_free_to_miss_has_no_boundary():
    costs = [[0, 0, 0], [1, 0, 1], [1, 1, 0]]
    solution = solved([[0, 0], [2, 0], [0, 2]], costs=costs, covariance=EYE, ask=["boundaries"])
    assert "class A and class B never changes sign" in solution.text()
