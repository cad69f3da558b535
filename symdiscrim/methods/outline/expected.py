"""What a teacher would ask of these givens, where the problem does not say."""

from symdiscrim.core.sheet import Sheet
from symdiscrim.methods.decision_rule import rule_of
from symdiscrim.methods.decisions.discriminant import discriminant
from symdiscrim.methods.densities.densities import is_discrete
from symdiscrim.methods.general import cells as general
from symdiscrim.methods.kinds import (
    has_fair_costs,
    has_many_classes,
    has_means,
    has_one_cut,
    has_rule,
    has_two_classes,
    is_bayes,
    is_calibrated,
    is_linear,
    is_linear_pair,
    is_pairwise,
    is_quadratic,
    is_sample,
    is_worked,
    may_reject,
)
from symdiscrim.methods.moments.scatter import has_given_scatter, has_own_covariances
from symdiscrim.methods.outline.tables import is_only_at_points, tabled_answers
from symdiscrim.methods.validation.confusion import has_test_rows

MOST_POINTS_IN_FULL = 200
MOST_ROWS_BY_HAND = 15
MOST_ROWS_REFITTED = 60  # unasked, by a rule that searches anew for each
MOST_POSTERIOR_TERMS = 20_000  # at each point, every class's has one for every class
USUAL_MEASURES = ("sensitivity", "specificity", "ppv", "npv", "accuracy", "f1")
GIVENS = ("covariance", "precision", "within", "between", "total", "separation")
PREPARATIONS = (*GIVENS, "means", "covariances", "distances", "risks")  # which need no rule


def expected_answers(s: Sheet) -> list[str]:
    """In the order of the working. Those that the givens turn out not to determine are dropped."""
    first = ["unknowns"] if s.problem.solved else []
    if s.problem.is_fitted:
        first.append("estimates")
    if s.problem.groups[0].assigned:
        return [*USUAL_MEASURES]
    if s.problem.space:
        return general.expected(s)
    if (own := rule_of(s).expected(s)) is not None:
        return [*first, *own]
    wanted = tabled_answers(s) if s.problem.outcomes else _summaries(s) | _directions(s) | _rule(s)
    wanted = dict.fromkeys(first, True) | wanted | _points(s) | _errors(s) | _tests(s)
    names = [name for names, is_wanted in wanted.items() if is_wanted for name in names.split()]
    return [name for name in names if name not in GIVENS or getattr(s.problem, name) is None]


def _is_projected(s: Sheet) -> bool:
    return rule_of(s).is_projection or s.problem.between is not None or has_given_scatter(s)


def _is_data_analysis(s: Sheet) -> bool:
    """Rows too many for an exercise by hand get what a statistics package would print."""
    return s.problem.has_rows and s.problem.size > MOST_ROWS_BY_HAND


def _summaries(s: Sheet) -> dict[str, bool]:
    problem = s.problem
    is_pooled = is_linear(s) and not rule_of(s).is_pairwise
    return {
        "selected selection_wilks selection_f": problem.stepwise is not None,
        "means": problem.has_rows,
        "within between total": _is_projected(s) or (problem.has_rows and is_pooled),
        "covariances": problem.has_rows and is_quadratic(s),
        "covariance": is_pooled
        and (has_own_covariances(s) or (has_given_scatter(s) and is_sample(s))),
        "precision": is_pooled and has_means(s) and problem.dimension > 1,
    }


def _directions(s: Sheet) -> dict[str, bool]:
    is_fisher = _is_projected(s) and has_two_classes(s) and s.problem.dimension > 1
    is_canonical = is_linear(s) and not has_two_classes(s) and not rule_of(s).is_pairwise
    is_canonical = is_canonical and (_is_projected(s) or s.problem.has_rows)
    has_axes = _is_data_analysis(s) and is_linear(s)
    return {
        "ratio stationary_points multipliers": is_fisher and is_worked(s),
        "correlation_ratio direction": is_fisher,
        "eigenvalues proportions": has_axes or is_canonical,
        "axes_needed": is_canonical,
        "criterion canonical_coefficients centroids": has_axes or is_canonical,
        "canonical_correlations standardized_coefficients structure": has_axes,
    }


def _is_decided_by_a_cut(s: Sheet) -> bool:
    """Whether the discriminant is zero on a whole range, which the rule nevertheless divides."""
    return rule_of(s).splits_ties(s) and not (is_discrete(s) and s[discriminant()] != 0)


def _rule(s: Sheet) -> dict[str, bool]:
    problem = s.problem
    is_weighed = problem.has_costs or is_calibrated(s)
    has_pairs = not (has_two_classes(s) or has_many_classes(s))
    has_sign = has_two_classes(s) and not _is_decided_by_a_cut(s)
    has_scores = problem.is_normal and is_bayes(s)
    return {
        "scores": has_scores and not has_two_classes(s),
        "ratio_threshold": has_two_classes(s) and is_weighed and problem.reject_cost is None,
        "reject_band": has_two_classes(s) and problem.reject_cost is not None,
        "discriminant": has_sign,
        "weights cutoff": is_linear_pair(s) and has_fair_costs(s),
        "boundary": has_sign and (is_worked(s) or is_linear_pair(s)),
        "inequality": has_one_cut(s),
        "conic": has_two_classes(s) and is_quadratic(s) and problem.dimension == 2,
        "boundaries": has_pairs and (problem.dimension in (2, 3) or is_pairwise(s)),
        "thresholds regions": problem.dimension == 1,
    }


def _points(s: Sheet) -> dict[str, bool]:
    problem = s.problem
    is_few = 0 < problem.point_count <= MOST_POINTS_IN_FULL
    terms = problem.point_count * len(s.classes) ** 2
    by_centroids = rule_of(s).is_projection and not has_two_classes(s)
    return {
        "distances": is_few
        and problem.is_normal
        and not rule_of(s).is_pairwise
        and not by_centroids,
        "centroid_distances": is_few and by_centroids,
        "posteriors": is_few and is_bayes(s) and terms <= MOST_POSTERIOR_TERMS,
        "risks": is_few and problem.has_costs and (is_bayes(s) or not problem.outcomes),
        "conditional_risks": is_few and problem.reject_cost is not None,
        "decisions": problem.point_count > 0 and "no points" not in problem.stated,
    }


def _errors(s: Sheet) -> dict[str, bool]:
    problem = s.problem
    is_quick = rule_of(s).is_refit_by_formula(s) or problem.size <= MOST_ROWS_REFITTED
    has_scale = is_sample(s) or not has_given_scatter(s)
    has_rates = has_rule(s) and has_scale and not is_only_at_points(s)
    has_rates = has_rates and (has_two_classes(s) or not _is_data_analysis(s))
    return {
        "separation": is_linear(s) and not rule_of(s).is_pairwise and has_means(s),
        "confusion apparent_error": problem.has_rows or problem.is_naive,
        "loo_confusion loo_error": is_quick
        and (_is_data_analysis(s) or (problem.is_naive and problem.size > MOST_ROWS_BY_HAND)),
        "test_confusion test_error": has_test_rows(s),
        "class_errors error": has_rates,
        " ".join(USUAL_MEASURES): bool(problem.positive),
        "roc auc roc_values operating_point": bool(problem.roc_levels),
        "reject_rate": has_rates and may_reject(s),
        "expected_cost": has_rates and (problem.has_costs or problem.reject_cost is not None),
    }


def _tests(s: Sheet) -> dict[str, bool]:
    return {
        "hotelling hotelling_f": _is_data_analysis(s) and has_two_classes(s),
        "wilks rao_f bartlett box_m box_chi2 univariate_f f_to_remove": _is_data_analysis(s),
    }
