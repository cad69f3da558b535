"""The scores and posteriors of normal classes, and the regions of a linear rule."""

from symdiscrim.core.forms import HALF, PI, Form, Name, exp, log, op, relate
from symdiscrim.core.proofs import Free
from symdiscrim.methods.proofs.author import Author, define, proves
from symdiscrim.methods.proofs.letters import (
    SIGMA,
    D,
    Family,
    G,
    K,
    box,
    determinant,
    equal,
    f,
    given,
    j,
    mu,
    p,
    pi,
    quadratic,
    t,
    total,
    u,
    v,
    w,
    x,
)

PRECISION = SIGMA**-1
NORMALISER = (2 * PI) ** (p / 2) * determinant(SIGMA) ** HALF
weights, constant, score = Family(w), Family(Name("b")), Family(Name("δ"))
LINEAR_SCORE = define(score.k.of(x), weights.k.T * x + constant.k)
GAP, MIDPOINT, ODDS = mu[1] - mu[2], (mu[1] + mu[2]) / 2, log(pi[1] / pi[2])
FIRST, SECOND, POSTERIOR, Z = pi[1] * f[1].of(x), pi[2] * f[2].of(x), given("P", G[1], x), Name("z")
WEIGHTS, LOG_ODDS = define(w, PRECISION * GAP), define(Z, log(FIRST / SECOND))


def normal_classes(by: Author, key: str) -> None:
    density = define(f.k.of(x), 1 / NORMALISER * exp(-(HALF * D.k**2)))
    by.step(key, [density, define(D.k**2, quadratic(x - mu.k, PRECISION))])


def _expand_distance(by: Author, spread: Form = SIGMA) -> None:
    square, last = quadratic(x, spread**-1), quadratic(mu.k, spread**-1)
    cross = mu.k.T * spread**-1 * x
    by.step("multiply_out", equal(D.k**2, square - cross - x.T * spread**-1 * mu.k + last))
    by.step("own_transpose", equal(D.k**2, square - 2 * cross + last), Sigma=spread)


def _two_classes(by: Author) -> None:
    by.let({K: 2})
    normal_classes(by, "two_normal_classes")
    by.step("bayes_theorem", define(POSTERIOR, FIRST / (FIRST + SECOND)))


def _linear_odds(by: Author) -> None:
    by.step("log_of_product", equal(Z, ODDS + log(f[1].of(x) / f[2].of(x))))
    by.step("logistic_cancel", equal(Z, ODDS + HALF * (D[2] ** 2 - D[1] ** 2)))
    _expand_distance(by)
    squares = quadratic(mu[1], PRECISION) - quadratic(mu[2], PRECISION)
    linear, product = GAP.T * PRECISION * x, GAP.T * PRECISION * (mu[1] + mu[2])
    difference = equal(D[2] ** 2 - D[1] ** 2, 2 * linear - squares)
    by.step("logistic_subtract", difference, square=quadratic(x, PRECISION))
    by.step("difference_of_squares", equal(squares, product))
    by.step("substitute_in", equal(Z, ODDS + linear - HALF * product), target=Z)


@proves("linear-rule")
def linear_rule(by: Author) -> None:
    fisher, is_likelier = w.T * (x - MIDPOINT), relate(POSTERIOR, ">", HALF)
    rule = relate(is_likelier, "⇔", relate(fisher, ">", log(pi[2] / pi[1])))
    _two_classes(by)
    by.step("linear_fisher", WEIGHTS, score=fisher)

    by.section("claim")
    by.step("linear_claim", rule)

    by.section("proof")
    by.step("linear_odds", [LOG_ODDS, relate(is_likelier, "⇔", relate(Z, ">", 0))])
    _linear_odds(by)
    by.step("transposed_weights", [equal(w.T, GAP.T * PRECISION), equal(Z, ODDS + fisher)])
    by.step("rearrange", box(rule))
    by.step("linear_result")


@proves("quadratic-rule")
def quadratic_rule(by: Author) -> None:
    spread, bend, slope, level = Family(SIGMA), Name("A"), Name("b"), Name("c")
    inverse, sizes = spread.k**-1, log(determinant(spread[1]) / determinant(spread[2]))
    normaliser = (2 * PI) ** (p / 2) * determinant(spread.k) ** HALF
    odds = equal(Z, quadratic(x, bend) + slope.T * x + level)
    first, second = (quadratic(mu[k], spread[k] ** -1) for k in (1, 2))
    by.let({K: 2, spread.k: Free("definite")})
    density = define(f.k.of(x), 1 / normaliser * exp(-(HALF * D.k**2)))
    distance = define(D.k**2, quadratic(x - mu.k, inverse))
    by.step("quadratic_setting", [density, distance], spread=spread.k)
    by.step("quadratic_odds", LOG_ODDS)

    by.section("claim")
    by.step("quadratic_claim", odds)
    by.step(
        "coefficients",
        [
            define(bend, HALF * (spread[2] ** -1 - spread[1] ** -1)),
            define(slope, spread[1] ** -1 * mu[1] - spread[2] ** -1 * mu[2]),
        ],
        define(level, ODDS - HALF * sizes - HALF * first + HALF * second),
    )

    by.section("proof")
    by.step("log_of_product", equal(Z, ODDS - HALF * sizes + HALF * (D[2] ** 2 - D[1] ** 2)))
    _expand_distance(by, spread.k)
    by.step("quadratic_collect", box(odds))
    by.step("quadratic_result", A=bend, z=Z)


@proves("logistic-posterior")
def logistic_posterior(by: Author) -> None:
    b = Name("b")
    logistic = equal(POSTERIOR, 1 / (1 + exp(-(w.T * x + b))))
    _two_classes(by)

    by.section("claim")
    by.step("logistic_claim", logistic)
    by.step("coefficients", [WEIGHTS, define(b, ODDS - HALF * w.T * (mu[1] + mu[2]))])

    by.section("proof")
    by.step("logistic_divide", equal(POSTERIOR, 1 / (1 + SECOND / FIRST)))
    by.step("logistic_odds", [LOG_ODDS, equal(POSTERIOR, 1 / (1 + exp(-Z)))])
    _linear_odds(by)
    by.step("transposed_weights", [equal(w.T, GAP.T * PRECISION), equal(Z, w.T * x + b)])
    by.step("logistic_result", box(logistic))


@proves("softmax-posterior")
def softmax_posterior(by: Author) -> None:
    posterior, own, common = given("P", G.k, x), pi.k * f.k.of(x), Name("g").of(x)
    rise, rises = exp(score.k.of(x)), total(exp(score.j.of(x)), j)
    square, last = quadratic(x, PRECISION), quadratic(mu.k, PRECISION)
    softmax = equal(posterior, rise / rises)
    normal_classes(by, "normal_classes")
    by.step("bayes_theorem", define(posterior, own / total(pi.j * f.j.of(x), j)))

    by.section("claim")
    by.step("softmax_claim", [softmax, LINEAR_SCORE])
    by.step(
        "coefficients",
        [define(weights.k, PRECISION * mu.k), define(constant.k, log(pi.k) - HALF * last)],
    )

    by.section("proof")
    _expand_distance(by)
    by.step("softmax_score", equal(log(pi.k) - HALF * D.k**2, score.k.of(x) - HALF * square))
    factor = define(common, 1 / NORMALISER * exp(-(HALF * square)))
    by.step("softmax_factor", [equal(own, common * rise), factor], factor=common)
    by.step("substitute_in", equal(posterior, common * rise / (common * rises)), target=posterior)
    by.step("softmax_result", box(softmax))


@proves("convex-regions")
def convex_regions(by: Author) -> None:
    between = Name("z")
    by.let({weights.k: Free("vector"), constant.k: Free("real"), t: Free("fraction")})
    by.let({u: Free("vector"), v: Free("vector")})

    def leads_at(point: Form) -> Form:
        return relate(score.k.of(point), "≥", score.j.of(point))

    at_both_ends = op("list", leads_at(u), leads_at(v))
    convex = relate(at_both_ends, "⇒", leads_at(between))
    by.step("convex_setting", LINEAR_SCORE)
    by.step("convex_segment", define(between, t * u + (1 - t) * v))

    by.section("claim")
    by.step("convex_claim", convex)

    by.section("proof")
    own, rival = (t * each.of(u) + (1 - t) * each.of(v) for each in (score.k, score.j))
    spread = t * weights.k.T * u + (1 - t) * weights.k.T * v + constant.k
    by.step("multiply_out", equal(score.k.of(between), spread))
    by.step("convex_share", equal(score.k.of(between), own), constant=constant.k, rest=1 - t)
    by.step("convex_add", relate(at_both_ends, "⇒", relate(own, "≥", rival)))
    by.step("convex_result", box(convex), z=between)
