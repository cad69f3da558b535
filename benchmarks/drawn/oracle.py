"""The answers, from their definitions in the manual, in NumPy and SciPy."""

from collections import Counter
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations, permutations

import numpy as np
from scipy import linalg, optimize, stats

TIE = 1e-9  # the givens are short numbers, so a closer call is an exact tie
PRESETS = {"mass": ("n-1", "proportional"), "sklearn": ("n", "proportional")}
CALIBRATED = ("minimax", "neyman-pearson")
FAMILIES = {
    "Normal": lambda mean, variance: stats.norm(mean, np.sqrt(variance)),
    "Uniform": lambda low, high: stats.uniform(low, high - low),
    "Exponential": lambda rate: stats.expon(0, 1 / rate),
    "Gamma": lambda shape, rate: stats.gamma(shape, 0, 1 / rate),
    "Rayleigh": lambda scale: stats.rayleigh(0, scale),
    "Laplace": stats.laplace,
    "Cauchy": stats.cauchy,
    "Poisson": stats.poisson,
    "Geometric": lambda p: stats.geom(p, -1),
    "Binomial": stats.binom,
    "Bernoulli": stats.bernoulli,
}


class Singular(Exception):
    """No rule can be built."""


class Undecided(Exception):
    """Floating point cannot tell what exact arithmetic would."""


def numbers(value):
    return np.array(np.frompyfunc(Fraction, 1, 1)(np.array(value, dtype=object)), dtype=float)


def inverse(matrix):
    scale = np.sqrt(np.abs(np.diag(matrix)))
    if not np.isfinite(matrix).all() or scale.min() < 1e-7:
        raise Singular
    if np.linalg.eigvalsh(matrix / np.outer(scale, scale))[0] < 1e-11:
        raise Singular
    return np.linalg.inv(matrix)


def squared(gaps, precision):
    return np.einsum("...i,ij,...j->...", gaps, precision, gaps)


class Fit:
    """A problem's classes, on the columns `kept`, and without the row `omitted` (class, row)."""

    def __init__(self, problem, kept=slice(None), omitted=None, priors=None):
        self.problem, self.kept, self.classes = problem, kept, list(problem["classes"].values())
        self.labels, self.rule = list(problem["classes"]), problem.get("rule", "bayes")
        divisor, shares = PRESETS.get(problem.get("like"), ("n-1", "equal"))
        self.conventions = {"divisor": divisor} | problem.get("conventions", {})
        self.lost = int(self.conventions["divisor"] == "n-1")
        first = self.classes[0]
        self.is_sample = "rows" in first or "n" in first
        self.sizes = np.array(
            [len(c["rows"]) if "rows" in c else c.get("n", 1) for c in self.classes]
        )
        weights = self.sizes if problem.get("priors", shares) == "proportional" else None
        weights = numbers([c["prior"] for c in self.classes]) if "prior" in first else weights
        weights = np.ones(len(self.labels)) if weights is None else weights
        self.priors = weights / weights.sum() if priors is None else priors
        own = (
            "covariance" in first and not self.is_sample and self.rule not in ("fisher", "pairwise")
        )
        self.is_quadratic = problem.get("model", "quadratic" if own else "linear") == "quadratic"
        self._read_rows(omitted) if "rows" in first else self._read_moments()

    def table(self, rows):
        return numbers(rows)[:, self.kept]

    def _block(self, matrix):
        return self.table(self.table(matrix).T)

    def _read_rows(self, omitted):
        self.rows = [self.table(c["rows"]) for c in self.classes]
        if omitted:
            k, i = omitted
            self.rows[k] = np.delete(self.rows[k], i, axis=0)
        self.sizes = np.array([len(rows) for rows in self.rows])
        if not self.sizes.all():
            raise Singular
        self.means = np.array([rows.mean(axis=0) for rows in self.rows])
        self.scatters = np.array([(g := x - x.mean(axis=0)).T @ g for x in self.rows])
        self.weights = self.sizes - self.lost

    def _read_moments(self):
        self.means = self.table([c["mean"] for c in self.classes])
        self.weights = self.sizes - self.lost if self.is_sample else self.priors
        spreads = [c.get("covariance", self.problem.get("covariance")) for c in self.classes]
        self.scatters = np.array(list(map(self._block, spreads))) * self.weights[:, None, None]

    # Moments

    def pooled(self, classes=slice(None)):
        if "covariance" in self.problem:
            return self._block(self.problem["covariance"])
        plain = self.scatters[classes].sum(axis=0) / self.weights[classes].sum()
        return plain if self.is_quadratic else self.regularised(plain)

    def regularised(self, plain):
        ridge, share = numbers([self.problem.get(key, 0) for key in ("ridge", "shrinkage")])
        return (1 - share) * plain + (ridge + share * np.diag(plain).mean()) * np.eye(len(plain))

    def covariances(self):
        return self.spreads if self.is_quadratic else self.scatters / self.weights[:, None, None]

    @cached_property
    def spreads(self):
        every = range(len(self.labels))
        if self.is_quadratic:
            return [self.regularised(self.pooled([k])) for k in every]
        return [self.pooled() for _ in every]

    @cached_property
    def grand_mean(self):
        return np.average(self.means, axis=0, weights=self.sizes if self.is_sample else self.priors)

    @cached_property
    def within(self):
        return self.scatters.sum(axis=0)

    @cached_property
    def between(self):
        if self.conventions.get("between") == "unweighted":
            return (gaps := self.means - self.means.mean(axis=0)).T @ gaps
        gaps = self.means - self.grand_mean
        return gaps.T * (self.sizes if self.is_sample else self.priors) @ gaps

    def divergences(self):
        """Kullback and Leibler's, of each ordered pair."""
        found = {}
        for i, j in permutations(range(len(self.labels)), 2):
            precision = inverse(self.spreads[j])
            ratio = precision @ self.spreads[i]
            shape = np.trace(ratio) - len(ratio) - np.linalg.slogdet(ratio)[1]
            found[i, j] = (shape + squared(self.means[i] - self.means[j], precision)) / 2
        return list(found.values())

    # Canonical axes

    @cached_property
    def eigensystem(self):
        inverse(self.within)
        values, vectors = linalg.eigh(self.between, self.within)
        order = [j for j in np.argsort(-values) if values[j] > TIE]
        axes = vectors[:, order].T
        axes /= np.sqrt(squared(axes, self.pooled()))[:, None]
        signs = [np.sign(axis[np.abs(axis) > TIE * np.abs(axis).max()][0]) for axis in axes]
        return values[order], axes * np.reshape(signs, (-1, 1))

    def axes_needed(self):
        values, share = self.eigensystem[0], float(Fraction(self.problem.get("share", "0.85")))
        is_reached = np.cumsum(values) / values.sum() > share - TIE
        is_apart = -np.diff([*values, 0]) > TIE
        return int(np.argmax(is_reached & is_apart)) + 1 if len(values) else 0

    def centroid_distances(self, x):
        axes = self.eigensystem[1][: self.axes_needed() if "share" in self.problem else None]
        return (((x[:, None] - self.means) @ axes.T) ** 2).sum(axis=2)

    # At points, a row for each

    def distances(self, x):
        pairs = zip(self.means, self.spreads, strict=True)
        return np.transpose([squared(x - mean, inverse(spread)) for mean, spread in pairs])

    def log_joints(self, x):
        sizes = np.linalg.slogdet(2 * np.pi * np.array(self.spreads))[1]
        return np.log(self.priors) - (self.distances(x) + sizes) / 2

    def posteriors(self, x):
        joints = self.log_joints(x)
        return np.exp(joints - np.logaddexp.reduce(joints, axis=1, keepdims=True))

    @cached_property
    def costs(self):
        """By true class, then by the class assigned."""
        stated = [c.get("cost_if_assigned", {}) for c in self.classes]
        pairs = zip(self.labels, stated, strict=True)
        return numbers([[c.get(j, int(j != k)) for j in self.labels] for k, c in pairs])

    # Rules

    def linear_function(self, pair=(0, 1), classes=slice(None)):
        """w, and wᵀx at the midpoint."""
        first, second = self.means[list(pair)]
        w = inverse(self.pooled(classes)) @ (first - second)
        return w, w @ (first + second) / 2

    def cutoff(self):
        w, middle = self.linear_function()
        stakes = self.costs[[0, 1], [1, 0]] - np.diag(self.costs)
        if self.rule == "bayes":
            return middle - np.log(np.divide(*(self.priors * stakes)))
        if self.rule == "fisher" and self.conventions.get("cutoff") == "weighted":
            return w @ self.grand_mean
        if self.rule not in CALIBRATED:
            return middle
        first, second = (stats.norm(w @ m, np.sqrt(w @ self.pooled() @ w)) for m in self.means)
        if not w.any():
            raise Undecided
        if self.rule == "neyman-pearson":
            return first.ppf(float(Fraction(self.problem["max_error"])))

        def excess(cut):
            return np.log(np.divide(*stakes)) + first.logcdf(cut) - second.logsf(cut)

        return optimize.brentq(excess, second.ppf(1e-9), first.isf(1e-9), xtol=1e-13)

    def _leads(self, x):
        """The options, and at each point the lead of each over each, on a scale of 1."""
        if self.rule == "bayes":
            options, costs = self.labels, self.costs
            if "reject_cost" in self.problem:
                fee = np.full(len(costs), float(Fraction(self.problem["reject_cost"])))
                options, costs = [*options, "reject"], np.column_stack([costs, fee])
            savings = costs[:, None, :] - costs[:, :, None]
            logs = np.where(savings != 0, self.log_joints(x)[:, :, None, None], -np.inf)
            level = np.nan_to_num(logs.max(axis=1, keepdims=True))
            shares = np.exp(logs - level)
            leads = (shares * savings).sum(axis=1)
            is_faint = ((savings != 0) & (shares < TIE * 10)).any(axis=1)
            if (is_faint & (np.abs(leads) < TIE)).any():
                raise Undecided  # the large terms cancel, and rounding hides the one that decides
            return options, leads
        leads = np.zeros((len(x), *[len(self.labels)] * 2))
        if self.rule == "pairwise":
            for i, j in combinations(range(len(self.labels)), 2):
                w, middle = self.linear_function((i, j), [i, j])
                leads[:, i, j] = x @ w - middle
        elif self.rule != "distance" and len(self.labels) == 2:
            leads[:, 0, 1] = x @ self.linear_function()[0] - self.cutoff()
        else:
            far = self.distances(x) if self.rule == "distance" else self.centroid_distances(x)
            leads += far[:, None, :]
        return self.labels, leads - leads.transpose(0, 2, 1)

    def decisions(self, x):
        """The options that lose to none."""
        options, leads = self._leads(x)
        if ((np.abs(leads) > TIE / 10) & (np.abs(leads) < TIE * 10) & (leads < 0)).any():
            raise Undecided
        unbeaten = [[options[j] for j in np.flatnonzero(row)] for row in (leads > -TIE).all(axis=2)]
        return [left if len(left) > 1 else left[0] if left else "reject" for left in unbeaten]

    # Rows of known class, a list of decisions for each class

    def resubstituted(self):
        return [self.decisions(rows) for rows in self.rows]

    def held_out(self):
        tables = [c.get("test_rows") for c in self.classes]
        return [self.decisions(self.table(rows)) if rows else [] for rows in tables]

    def left_out(self):
        def decide(k, i):
            try:
                refit = Fit(self.problem, self.kept, (k, i), self.priors)
                return refit.decisions(self.rows[k][[i]])[0]
            except Singular:
                return "undefined"

        return [[decide(k, i) for i in range(n)] for k, n in enumerate(self.sizes)]

    def confusion(self, decisions):
        counts = [Counter(m if isinstance(m, str) else "tie" for m in made) for made in decisions]
        columns = {*self.labels}.union(*counts)
        pairs = zip(self.labels, counts, strict=True)
        return {true: {column: count[column] for column in columns} for true, count in pairs}

    def error(self, decisions):
        pairs = zip(self.labels, decisions, strict=True)
        return np.mean([m not in (true, "reject") for true, made in pairs for m in made])

    # Tests, which weight the classes by size and ignore the conventions

    @cached_property
    def sums(self):
        """Each class's scatter, and the total."""
        scatters = self.scatters
        gaps = self.means - self.grand_mean
        return scatters, scatters.sum(axis=0) + gaps.T * self.sizes @ gaps

    def wilks(self, columns):
        block, (scatters, total) = np.ix_(columns, columns), self.sums
        if len(columns):
            inverse(scatters.sum(axis=0)[block])
        return np.linalg.det(scatters.sum(axis=0)[block]) / np.linalg.det(total[block])

    def partial_f(self, j, others):
        """What variable j adds to the others: F, and its degrees of freedom."""
        top, bottom = len(self.labels) - 1, self.sizes.sum() - len(self.labels) - len(others)
        return bottom / top * (self.wilks(others) / self.wilks([*others, j]) - 1), top, bottom

    def box_m(self):
        scatters, freedoms = self.sums[0], self.sizes - 1
        list(map(inverse, scatters))
        own = np.linalg.slogdet(scatters / freedoms[:, None, None])[1]
        return freedoms @ (np.linalg.slogdet(scatters.sum(axis=0) / freedoms.sum())[1] - own)

    def selection(self):
        """The variables kept, in order of entry, and the F of each step."""
        limits = {"direction": "both", "f_enter": 3.84, "f_remove": 2.71} | self.problem["stepwise"]
        level = (
            0.15 if self.problem.get("like") == "sas" and len(self.problem["stepwise"]) == 1 else 0
        )
        level, direction = limits.get("p_enter", level), limits["direction"]
        every = list(range(self.means.shape[1]))
        inside, steps = every[:] if direction == "backward" else [], []

        def extreme(candidates, sign, limit):
            tests = {j: self.partial_f(j, [i for i in inside if i != j]) for j in candidates}
            *rest, j = sorted(tests, key=lambda j: sign * tests[j][0])
            f, *freedoms = tests[j]
            bar = stats.f.isf(level, *freedoms) if level else limit
            if any(abs(f - rival) < TIE for rival in [bar, *[tests[i][0] for i in rest]]):
                raise Undecided
            return (j, f) if sign * (f - bar) > 0 else None

        while True:
            outside = [j for j in every if j not in inside]
            move = inside and direction != "forward" and extreme(inside, -1, limits["f_remove"])
            if not move and outside and direction != "backward":
                move = extreme(outside, 1, limits["f_enter"])
            if not move:
                return inside, steps
            (inside.remove if move[0] in inside else inside.append)(move[0])
            steps.append(move[1])


class NamedFit(Fit):
    """Classes of independent variables, each with a named distribution."""

    def _read_moments(self):
        texts = [np.atleast_1d(c["distribution"]) for c in self.classes]
        calls = [[text.rstrip(")").split("(") for text in each] for each in texts]
        self.laws = [[FAMILIES[f](*numbers(args.split(","))) for f, args in each] for each in calls]

    def log_joints(self, x):
        def height(law, values):
            return law.logpmf(values) if hasattr(law.dist, "pmf") else law.logpdf(values)

        return np.log(self.priors) + np.transpose(
            [sum(map(height, each, x.T)) for each in self.laws]
        )


def _of_moments(fit):
    scatter = {"within": lambda: fit.within, "between": lambda: fit.between}
    return scatter | {
        "means": lambda: fit.means,
        "grand_mean": lambda: fit.grand_mean,
        "covariances": fit.covariances,
        "covariance": fit.pooled,
        "precision": lambda: inverse(fit.pooled()),
        "separation": lambda: squared(np.subtract(*fit.means), inverse(fit.pooled())),
        "weights": lambda: fit.linear_function()[0],
        "cutoff": fit.cutoff,
        "kl_divergences": fit.divergences,
    }


def _of_axes(fit, x):
    def values():
        return fit.eigensystem[0]

    def axes():
        if (-np.diff(values()) < 1e-6).any():
            raise Undecided
        return fit.eigensystem[1]

    def deviations():
        return np.sqrt(np.diag(fit.pooled()))

    return {
        "eigenvalues": values,
        "criterion": lambda: values().sum(),
        "proportions": lambda: values() / values().sum(),
        "axes_needed": fit.axes_needed,
        "canonical_correlations": lambda: np.sqrt(values() / (1 + values())),
        "canonical_coefficients": axes,
        "standardized_coefficients": lambda: axes() * deviations(),
        "structure": lambda: axes() @ fit.pooled() / deviations(),
        "centroids": lambda: axes() @ (fit.means - fit.grand_mean).T,
        "canonical_scores": lambda: (x - fit.grand_mean) @ axes().T,
        "centroid_distances": lambda: fit.centroid_distances(x),
    }


def _at_points(fit, x):
    return {
        "distances": lambda: fit.distances(x),
        "posteriors": lambda: fit.posteriors(x),
        "risks": lambda: np.exp(fit.log_joints(x)) @ fit.costs,
        "conditional_risks": lambda: fit.posteriors(x) @ fit.costs,
        "decisions": lambda: fit.decisions(x),
    }


def _counted(fit, table, rate, decisions):
    return {table: lambda: fit.confusion(decisions()), rate: lambda: fit.error(decisions())}


def _of_tests(fit):
    every = list(range(fit.means.shape[1]))
    return {
        "wilks": lambda: fit.wilks(every),
        "hotelling": lambda: (fit.sizes.sum() - 2) * (1 / fit.wilks(every) - 1),
        "box_m": fit.box_m,
        "univariate_f": lambda: [fit.partial_f(j, [])[0] for j in every],
        "f_to_remove": lambda: [fit.partial_f(j, every[:j] + every[j + 1 :])[0] for j in every],
    }


def is_plain(problem):
    """Whether there are points, and classes described in short numbers."""
    keys = problem.get("classes", {}).get("A", {}).keys()
    if not problem.get("points") or not keys & {"rows", "mean", "distribution"}:
        return False
    return not isinstance(problem["points"][0][0], str)


def is_known(problem):
    """Whether the oracle covers such a problem."""
    is_linear = "covariance" in problem or problem.get("model") == "linear"
    return is_plain(problem) and (is_linear or problem.get("rule") not in CALIBRATED)


def definitions(problem):
    """The fit, and by the name of each answer a function that gives it."""
    if "distribution" in problem["classes"]["A"]:
        fit = NamedFit(problem)
        defined = _at_points(fit, numbers(problem["points"]))
        del defined["distances"]
        return fit, defined
    fit, chosen = Fit(problem), {}
    if "stepwise" in problem:
        inside, steps = fit.selection()
        chosen = {"selected": lambda: [f"x{j + 1}" for j in inside], "selection_f": lambda: steps}
        if not inside:
            return fit, chosen
        fit = Fit(problem, sorted(inside))
    x = fit.table(problem["points"])
    fit.left_out = cache(fit.left_out)
    return fit, {
        **chosen,
        **_of_moments(fit),
        **_of_axes(fit, x),
        **_at_points(fit, x),
        **_counted(fit, "confusion", "apparent_error", fit.resubstituted),
        **_counted(fit, "loo_confusion", "loo_error", fit.left_out),
        **_counted(fit, "test_confusion", "test_error", fit.held_out),
        **(_of_tests(fit) if fit.is_sample else {}),
    }
