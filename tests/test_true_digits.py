"""Every source of inexact values, printed to 15 places and in JSON, against mpmath."""

from decimal import Decimal

import mpmath
import numpy as np
import pytest

import symdiscrim
from symdiscrim.core.errors import InputError
from symdiscrim.simulation import check
from tests.methods.densities.problems import named, neyman_pearson, problem
from tests.methods.geometry.problems import EYE, normal

mp = mpmath.mp.clone()
mp.dps = 40
Phi = mp.ncdf


def assert_true(source, least, **expected):
    """Each answer has at least so many digits, and none that is false."""
    solution = symdiscrim.solve(source, digits=15, ask=list(expected))
    assert not solution.simulation.failures
    for name, truths in expected.items():
        given = solution.json()["answers"][name]
        for form in ("latex", "decimal"):
            found = list(given[form].values()) if isinstance(truths, list) else [given[form]]
            for text, truth in zip(found, np.atleast_1d(truths), strict=True):
                shown = Decimal(str(text).replace(r" \times 10^{", "e").rstrip("}"))
                _, digits, exponent = shown.as_tuple()
                miss = abs(mp.mpf(str(shown)) - truth)
                allowed = (0.55 if len(digits) > 3 else 1) * mp.mpf(10) ** exponent
                assert miss <= max(allowed, 2e-16 * truth * (form == "decimal")), (name, text)
                assert miss <= truth * mp.mpf(10) ** (1 - least), (name, text)


def shifted_errors(distance, odds):
    """Of two normal classes with one covariance."""
    shift = mp.log(odds) / distance
    return [Phi(-distance / 2 - shift), Phi(-distance / 2 + shift)]


def mixed_errors(distance, odds, chances):
    """With other variables, whose outcomes have these chances in the two classes."""
    each = [(p, q, shifted_errors(distance, odds * p / q)) for p, q in chances]
    return [mp.fsum(p * e[0] for p, _, e in each), mp.fsum(q * e[1] for _, q, e in each)]


def screening(first, second, prior="1/2", cost=1):
    return problem(named(first, prior=prior, cost_if_assigned={"B": cost}), named(second))


@pytest.mark.parametrize(
    ("mean", "prior", "cost"), [(3, "0.01", 3), (2, "0.5", 500), (40, "0.5", 1)]
)
def test_one_continuous_variable_among_discrete_ones_is_exact(mean, prior, cost):
    laws = [f"N({mean}, 1)", "Bernoulli(0.8)"], ["N(0, 1)", "Bernoulli(0.2)"]
    solution = symdiscrim.solve(screening(*laws, prior, cost))
    p, fifth = mp.mpf(prior), mp.mpf(1) / 5
    errors = mixed_errors(
        mp.mpf(mean), p * cost / (1 - p), [(fifth, 4 * fifth), (4 * fifth, fifth)]
    )
    given = solution.json()["answers"]["expected_cost"]
    assert "Phi" in given["exact"] and solution.simulation.agrees
    assert abs(given["decimal"] / (p * cost * errors[0] + (1 - p) * errors[1]) - 1) < 1e-15


@pytest.mark.parametrize("cost", [1, 10**6])
def test_one_continuous_variable_and_a_poisson_count(cost):
    source = screening(["Poisson(5)", "N(2, 1)"], ["Poisson(2)", "N(0, 1)"], cost=cost)
    chances = [[mp.exp(-rate) * rate**n / mp.factorial(n) for rate in (5, 2)] for n in range(70)]
    errors = mixed_errors(mp.mpf(2), mp.mpf(cost), chances)
    assert_true(source, 10, class_errors=errors, expected_cost=(cost * errors[0] + errors[1]) / 2)


@pytest.mark.parametrize(
    ("first", "second", "keys"),
    [
        ("Laplace(2, 4)", "Cauchy(2, 4)", {"reject_cost": "1/5"}),  # a narrow region far out
        ("Laplace(0, 1)", "Laplace(1, 1)", {}),  # a flat ratio
        ("Exponential(2)", "Exponential(2)", {}),  # ties everywhere
        ("Uniform(0, 2)", "Exponential(1)", {"reject_cost": "2/5"}),
    ],
)
def test_sums_in_floating_point_agree_with_the_closed_form(first, second, keys):
    """A count with one law in both classes changes nothing but the method."""
    laws = [first, "Binomial(2, 0.6)"], [second, "Binomial(2, 0.4)"]
    exact = symdiscrim.solve(problem(*map(named, laws), **keys), simulate=False).answers
    longer = problem(*[named([*each, "Poisson(1)"]) for each in laws], **keys)
    assert_true(
        longer, 9, class_errors=[mp.mpf(e.evalf(30)) for e in exact["class_errors"].values()]
    )


@pytest.mark.parametrize(
    ("size", "mean", "prior", "cost"),
    [(2, 1, "0.5", 500), (2, 8, "0.5", 1), (3, 2, "0.001", 3), (6, 1, "0.5", 10**4)],
)
def test_sampling_sees_rare_and_costly_errors(size, mean, prior, cost):
    laws = ([f"N({m}, 1)"] * size + ["Bernoulli(0.5)"] for m in (mean, 0))
    p = mp.mpf(prior)
    errors = shifted_errors(mean * mp.sqrt(size), p * cost / (1 - p))
    total = p * cost * errors[0] + (1 - p) * errors[1]
    assert_true(screening(*laws, prior, cost), 2, class_errors=errors, expected_cost=total)


def test_sampling_sees_an_error_in_a_tail():
    """A is chosen where x₂ < 1 and 2e⁻²ˣ > 500·3e⁻³ˣ·e⁻ʸ, with x for x₁ and y for x₂."""
    laws = ["Exponential(2)", "Uniform(0, 1)"], ["Exponential(3)", "Exponential(1)"]
    right, wrong = (mp.e**2 - 1) / 2 / 750**2, (mp.e**2 - 1) / 2 / 750**3
    assert_true(screening(*laws, prior="1/501"), 2, class_errors=[1 - right, wrong])


def test_an_offset_costs_a_sum_no_digits():
    laws = [[f"N({m} + 10^12, 1)", "Poisson(1)"] for m in (2, 0)]
    error = symdiscrim.solve(screening(*laws), simulate=False).answers["error"]
    assert abs(mp.mpf(str(error)) - Phi(-1)) < 1e-11


def test_a_chance_near_one_leaves_fewer_digits():
    """A is assigned to B only after a failure, which is 10⁸ times as likely in B."""
    source = screening(["Poisson(1)", "Binomial(5, 1 - 10^-9)"], ["Poisson(1)", "Binomial(5, 0.9)"])
    assert_true(source, 4, class_errors=[1 - (1 - mp.mpf("1e-9")) ** 5, mp.mpf("0.9") ** 5])


@pytest.mark.parametrize("law", ["N(10^120, 1)", "N(10^15, 1)", "Laplace(1, 10^-30)"])
def test_numbers_that_doubles_cannot_resolve_are_refused(law):
    source = screening(["N(0, 1)", "Poisson(1)"], [law, "Poisson(2)"])
    with pytest.raises(InputError, match="too extreme"):
        symdiscrim.solve(source, ask=["error"])


def test_rays_see_a_rare_error_in_many_variables():
    """Orthogonal signals: a member is rightly assigned with chance ∫ φ(z) Φ(z + 9)⁵ dz."""
    eye = np.eye(6, dtype=int)
    error = mp.quad(lambda z: mp.npdf(z) * (1 - Phi(z + 9) ** 5), [-15, -9, -4, 0, 10])
    assert_true(normal((9 * eye).tolist(), covariance=eye.tolist()), 3, error=error)


def test_rays_see_a_costly_error():
    """The third class is too far off to matter."""
    costs = [[0, 10**6, 1], [1, 0, 1], [1, 1, 0]]
    source = normal([[0, 0], [3, 4], [-90, 0]], costs=costs, covariance=EYE)
    errors = shifted_errors(mp.mpf(5), mp.mpf(10**6))
    assert_true(source, 4, expected_cost=(10**6 * errors[0] + errors[1]) / 3)


@pytest.mark.parametrize("side", [2, 30])
def test_owens_t_against_craigs_formula(side):
    source = normal([[0, 0], [side, 0], [0, side]], covariance=[["4/3", "-2/3"], ["-2/3", "4/3"]])
    angles = mp.linspace(0, 2 * mp.pi / 3, 9)
    scaled = mp.quad(lambda t: mp.exp(-((side * mp.cot(t)) ** 2) / 8), angles)
    assert_true(source, 11, error=scaled * mp.exp(-mp.mpf(side**2) / 8) / mp.pi)


def disc_errors(square):
    """N(0, I) gets the disc |x + (1, 0)|² < square, and N((1, 0), 2I) the rest."""

    def inside(x, offset):
        terms = (
            mp.gammainc(1 + j, 0, x / 2, regularized=True) / mp.factorial(j) for j in range(40)
        )
        return mp.exp(-offset / 2) * mp.fsum(t * (offset / 2) ** j for j, t in enumerate(terms))

    return [1 - inside(square, mp.mpf(1)), inside(square / 2, mp.mpf(2))]


def discs(offset=0, **keys):
    return normal([[offset, 0], [offset + 1, 0]], [EYE, [[2, 0], [0, 2]]], **keys)


def test_inversion():
    assert_true(discs(), 11, class_errors=disc_errors(2 + 4 * mp.log(2)))


@pytest.mark.parametrize("offset", [0, 10**5])
@pytest.mark.parametrize("rule", [{"rule": "minimax"}, neyman_pearson("1/20")])
def test_the_level_of_a_quadratic_rule(rule, offset):
    def excess(square):
        first, second = disc_errors(square)
        return first - (mp.mpf(1) / 20 if "max_error" in rule else second)

    square = mp.findroot(excess, 5)
    ratio = 2 * mp.exp((2 - square) / 4)
    assert_true(
        discs(offset, **rule), 10, ratio_threshold=ratio, error=sum(disc_errors(square)) / 2
    )
    given = symdiscrim.solve(discs(offset, **rule), digits=15, simulate=False).json()["answers"]
    constant = Decimal(given["discriminant"]["latex"].split()[-1])
    miss = abs(abs(square - (offset - 1) ** 2) / 4 - mp.mpf(str(constant)))
    assert miss <= 0.55 * 10.0 ** constant.as_tuple().exponent < 1e-3


def test_mirrored_classes_have_the_level_zero():
    spreads = [[2, 1], [1, 3]], [[3, 1], [1, 2]]
    source = normal([[1, 0], [0, 1]], spreads, rule="minimax", points=[[2, 2]])
    answers = symdiscrim.solve(source, simulate=False).answers
    assert (answers["ratio_threshold"], answers["decisions"]) == (1, [["A", "B"]])


def test_a_level_between_vanishing_errors_is_refused():
    source = normal([[0, 0], [10**5, 0]], [EYE, [[2, 0], [0, 3]]], rule="minimax")
    with pytest.raises(InputError, match="too small to be compared"):
        symdiscrim.solve(source, ask=["ratio_threshold"])


def test_the_level_of_a_linear_rule():
    source = normal([[0, 0], [3, 0]], costs=[[0, 1000], [1, 0]], covariance=EYE, rule="minimax")
    cut = mp.findroot(lambda t: 1000 * Phi(-t) - Phi(t - 3), 3.2)
    assert_true(source, 13, ratio_threshold=mp.exp(4.5 - 3 * cut), expected_cost=Phi(cut - 3))


def test_the_chernoff_bound():
    def log_bound(t):
        return -t * (1 - t) / (1 + t) / 2 - mp.log((1 + t) / 2**t) - mp.log(2)

    best = mp.findroot(lambda t: mp.diff(log_bound, t), 0.5)
    assert_true(discs(), 11, chernoff_bound=mp.exp(log_bound(best)))


def test_a_tiny_bound_by_quadrature():
    source = problem(named("N(0, 1)"), {"density": "2*x/41", "support": [20, 21]})
    area = mp.quad(lambda x: mp.sqrt(mp.npdf(x) / mp.npdf(20) * 2 * x / 41), mp.linspace(20, 21, 5))
    assert_true(source, 11, bhattacharyya_bound=area * mp.sqrt(mp.npdf(20)) / 2)


def test_the_check_sees_a_large_cost_and_adds_no_digits():
    laws = ([f"N({m}, 1)"] * 6 + ["Bernoulli(0.5)"] for m in (2, 0))
    solution = symdiscrim.solve(
        screening(*laws, cost=10**5), digits=15, ask=["expected_cost"], depth="full"
    )
    cost = solution.answers["expected_cost"]
    assert not check(solution.sheet.problem, {"expected_cost": 0 * cost}).agrees
    row = next(line for line in solution.text().splitlines() if "Expected cost  " in line)
    assert row.split()[2] == f"{Decimal(str(cost)):.{min(len(str(cost)) - 2, 4)}f}"
