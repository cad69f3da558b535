"""How far apart two classes are, and how often the best rule confuses them."""

from symdiscrim.core.forms import HALF, PHI, Form, Name, exp, log, op, relate, sqrt
from symdiscrim.core.proofs import Free
from symdiscrim.methods.proofs.author import Author, define, proves
from symdiscrim.methods.proofs.bayes import ANY_DENSITIES
from symdiscrim.methods.proofs.letters import (
    SIGMA,
    D,
    G,
    K,
    a,
    box,
    chain,
    equal,
    f,
    given,
    integral,
    mu,
    outer,
    pi,
    quadratic,
    t,
    u,
    w,
    x,
)
from symdiscrim.methods.proofs.posteriors import (
    GAP,
    MIDPOINT,
    NORMALISER,
    PRECISION,
    WEIGHTS,
    normal_classes,
)

Y, DELTA, CUT, ERROR = Name("Y"), Name("Δ"), Name("c"), Name("P", "e")
MISSED, FALSE = Name("α"), Name("β")
DISTANCE = define(DELTA**2, quadratic(GAP, PRECISION))


def _both_are_the_distance(by: Author) -> None:
    by.step("transposed_weights", equal(w.T * GAP, quadratic(GAP, PRECISION), DELTA**2))
    variance = GAP.T * PRECISION * SIGMA * PRECISION * GAP
    by.step("inverse_cancels", equal(quadratic(w, SIGMA), variance, DELTA**2))


def _phi(argument: Form) -> Form:
    return op("Phi", argument)


@proves("greatest-separation")
def greatest_separation(by: Author) -> None:
    y, ratio, deviation, miss = a.T * x, Name("J"), x - mu.k, a - t * w
    spread, means = quadratic(a, SIGMA), given("E", y, G[1]) - given("E", y, G[2])
    bound = chain(ratio.of(a), ("≤", DELTA**2), ("=", ratio.of(w)))
    by.let({K: 2, G.k: Free("normal", (mu.k, SIGMA))})
    by.step("separation_setting", define(ratio.of(a), means**2 / given("Var", y, G[1])), score=y)
    by.step("separation_distance", [DISTANCE, WEIGHTS])

    by.section("claim")
    by.step("separation_claim_variance", equal(given("Var", y, G.k), spread))
    by.step("separation_claim", bound)

    by.section("separation_moments")
    by.step("expectation_is_linear", equal(given("E", y, G.k), a.T * mu.k))
    square = given("E", (a.T * deviation) ** 2, G.k)
    by.step("separation_variance", equal(given("Var", y, G.k), square))
    by.step("separation_square", equal(square, given("E", a.T * deviation * deviation.T * a, G.k)))
    inside = a.T * given("E", outer(deviation), G.k) * a
    by.step(
        "expectation_is_linear", equal(square, inside), box(equal(given("Var", y, G.k), spread))
    )
    by.step("substitute_in", equal(ratio.of(a), (a.T * GAP) ** 2 / spread), target=ratio)

    by.section("separation_bound")
    _both_are_the_distance(by)
    by.step("substitute_in", equal(ratio.of(w), DELTA**4 / DELTA**2, DELTA**2), target=ratio)
    excess = define(t, a.T * GAP / DELTA**2), relate(quadratic(miss, SIGMA), "≥", 0)
    by.step("separation_definite", excess, multiple=t * w)
    expanded = spread - 2 * t * a.T * GAP + t**2 * DELTA**2
    by.step("separation_expand", relate(expanded, "≥", 0), product=SIGMA * w, gap=GAP)
    by.step("put_in", relate(spread - (a.T * GAP) ** 2 / DELTA**2, "≥", 0), letter=t)
    by.step("separation_result", box(bound), factor=DELTA**2 / spread)


@proves("error-probability")
def error_probability(by: Author) -> None:
    half = DELTA**2 / 2
    first, second = _phi(CUT / DELTA - DELTA / 2), _phi(-(CUT / DELTA) - DELTA / 2)
    result = equal(ERROR, pi[1] * first + pi[2] * second)
    by.let({K: 2, CUT: Free("real"), G.k: Free("normal", (mu.k, SIGMA))})
    by.step("error_setting", [WEIGHTS, define(Y, w.T * (x - MIDPOINT)), DISTANCE])
    by.step(
        "error_rule",
        [
            define(MISSED, given("P", relate(Y, "≤", CUT), G[1])),
            define(FALSE, given("P", relate(Y, ">", CUT), G[2])),
            define(ERROR, pi[1] * MISSED + pi[2] * FALSE),
        ],
        Y=Y,
        c=CUT,
        odds=log(pi[2] / pi[1]),
    )

    by.section("claim")
    by.step("error_claim", result, Phi=PHI)

    by.section("error_score")
    means = [given("E", Y, G[k]) for k in (1, 2)]
    by.step(
        "expectation_is_linear",
        equal(means[0], w.T * (mu[1] - MIDPOINT), HALF * w.T * GAP),
        equal(means[1], w.T * (mu[2] - MIDPOINT), -(HALF * w.T * GAP)),
    )
    by.step("error_variance", equal(given("Var", Y, G.k), quadratic(w, SIGMA)))
    _both_are_the_distance(by)
    laws = [
        relate(op("given", Y, G[k]), "~", Name("N").of(m, DELTA**2))
        for k, m in ((1, half), (2, -half))
    ]
    by.step("error_normal", laws)

    by.section("error_chances")
    below = relate((Y - half) / DELTA, "≤", (CUT - half) / DELTA)
    above = relate((Y + half) / DELTA, ">", (CUT + half) / DELTA)
    by.step(
        "error_standardise",
        equal(MISSED, given("P", below, G[1])),
        equal(FALSE, given("P", above, G[2])),
    )
    by.step(
        "error_phi",
        [equal(MISSED, first), equal(FALSE, 1 - _phi(CUT / DELTA + DELTA / 2))],
        Phi=PHI,
    )
    by.step("error_symmetry", equal(FALSE, second))
    by.step("error_total", box(result))
    with by.supposing({CUT: 0}):
        by.step("error_midpoint", box(equal(ERROR, _phi(-(DELTA / 2)))), c=CUT)


@proves("bhattacharyya")
def bhattacharyya(by: Author) -> None:
    overlap, first, second = Name("ρ"), pi[1] * f[1].of(x), pi[2] * f[2].of(x)
    root, priors, least = (
        sqrt(f[1].of(x) * f[2].of(x)),
        sqrt(pi[1] * pi[2]),
        op("min", first, second),
    )
    bound, decay = relate(ERROR, "≤", overlap * priors), exp(-(DELTA**2 / 8))
    by.let({**ANY_DENSITIES, K: 2})
    by.step("bhattacharyya_setting", define(ERROR, integral(least)))
    by.step("bhattacharyya_overlap", define(overlap, integral(root)))

    by.section("claim")
    by.step("bhattacharyya_claim", bound)
    with by.supposing({x: Free("vector", (MIDPOINT, SIGMA))}):
        normal = by.letters
        normal_classes(by, "bhattacharyya_normal")
        by.step("bhattacharyya_claim_normal", [equal(overlap, decay), DISTANCE])

    by.section("bhattacharyya_any")
    by.step("bhattacharyya_smaller", relate(least**2, "≤", first * second))
    by.step("take_roots", relate(least, "≤", priors * root))
    by.step("bhattacharyya_integrate", box(bound))

    by.section("bhattacharyya_normal_title")
    with by.supposing(normal):
        _normal_overlap(by, root, decay)
        by.step("bhattacharyya_result", box(equal(overlap, decay)))


def _normal_overlap(by: Author, root: Form, decay: Form) -> None:
    both, square = D[1] ** 2 + D[2] ** 2, quadratic(u, PRECISION)
    by.step("exponents_add", equal(root, 1 / NORMALISER * exp(-(both / 4))))
    halves = [equal(x - mu[1], u - HALF * GAP), equal(x - mu[2], u + HALF * GAP)]
    by.step("bhattacharyya_midpoint", define(u, x - MIDPOINT), halves)
    by.step("bhattacharyya_cross", equal(both, 2 * square + DELTA**2 / 2))
    density = 1 / NORMALISER * exp(-(HALF * square))
    by.step("substitute_in", equal(root, decay * density), target=root)
