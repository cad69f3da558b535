"""Model-labelled scripts. After each line stand its verdict and the slips that must be named."""

import pytest

from symdiscrim import check

# Σ⁻¹ = (4/3)[[1, -1/2], [-1/2, 1]], w = (4/3, 4/3), f(x) = log 2 + (4/3)(x₁ + x₂), Δ² = 16/3.
PRIORS = {
    "covariance": [[1, "1/2"], ["1/2", 1]],
    "points": [[0, "-1/2"], [0, "-3/5"]],
    "classes": {"A": {"mean": [1, 1], "prior": "2/3"}, "B": {"mean": [-1, -1], "prior": "1/3"}},
}
# Means (4, 10) and (15/2, 27/2), W = [[21, 9], [9, 35]], T = [[42, 30], [30, 56]], a = (13, 6).
SEVEN = {
    "points": [[6, 11]],
    "classes": {
        "G1": {"rows": [[4, 8], [6, 10], [2, 12]]},
        "G2": {"rows": [[10, 16], [5, 10], [8, 12], [7, 16]]},
    },
}
FISHER = SEVEN | {"rule": "fisher"}
# The densities cross at x² = (8/3) log 2, so x = ±1.3596.
NESTED = {"classes": {"A": {"mean": 0, "variance": 1}, "B": {"mean": 0, "variance": 4}}}
# Prior times likelihood is 0.04 and 0.095.
SCREENING = {
    "classes": {
        "ill": {"prior": "0.05", "likelihood": "0.8", "cost_if_assigned": {"well": 50}},
        "well": {"prior": "0.95", "likelihood": "0.1", "cost_if_assigned": {"ill": 4}},
    }
}
# The probabilities cross at x = 4/log 3 = 3.64.
COUNTS = {
    "points": [4],
    "classes": {"A": {"distribution": "Poisson(2)"}, "B": {"distribution": "Poisson(6)"}},
}

# The scores are x₁ − 1/2, 2x₁ + 2x₂ − 6 and x₂ − 1, each less log 3.
THREE = {
    "covariance": [[1, 0], [0, 2]],
    "points": [[2, 2]],
    "classes": {"1": {"mean": [1, 0]}, "2": {"mean": [2, 4]}, "3": {"mean": [0, 2]}},
}

ON_AXIS = {
    "covariance": [[4, -3], [-3, 3]],
    "points": [[3, 0]],
    "classes": {"A": {"mean": [5, 1], "prior": "2/3"}, "B": {"mean": [4, 0], "prior": "1/3"}},
}

# The cut is 1 + (log 4)/2 = 1.693. The errors are 0.0452 and 0.3795, and 0.1121 in all.
UNEVEN = {
    "covariance": 1,
    "classes": {"A": {"mean": 0, "prior": "4/5"}, "B": {"mean": 2, "prior": "1/5"}},
}

# Σ⁻¹ = [[1/2, -1/2], [-1/2, 3/2]], w = (1, 1), c = 3, Δ² = 6.
NAMED = {
    "covariance": [[3, 1], [1, 1]],
    "classes": {"no": {"mean": [4, 2]}, "yes": {"mean": [0, 0]}},
}
# Δ = 3, and the error is Φ(−1.5) = 0.0668.
EVEN = {"covariance": 25, "classes": {"A": {"mean": 120}, "B": {"mean": 135}}}

SCRIPTS = {
    "arithmetic alone": (None, r"""
        133/242 ≈ 0.550                     # rounded
        2/3 = 0.666                         # rounded
        2/3 = 0.668                         # wrong
        7/2 = 3                             # wrong
        1/2^99 = 1/2^98                     # wrong
        10^200 + 1 = 10^200                 # wrong
        log 100 = 2                         # wrong log-base-ten
        12 × 3 = 36 + 4 = 40                # wrong
        1/3 = 0.33                          # rounded
        0.33 × 300 = 100                    # rounded
        17 × 13 = 212                       # wrong digits-swapped
        det [[1, 2], [3, 4]] = -2           # correct
        1/0 = 5                             # unchecked
        half of 6 = 3                       # unchecked
        3 + 4                               # unchecked
    """),
    "algebra alone": (None, """
        (k+1)(24k-52) = 24k^2 - 28k - 52    # correct
        (a+b)^2 = a^2 + b^2                 # wrong term-wrong
        x^2 - 5x + 6 = 0                    # correct
        x = 2, 3                            # correct
        -2y > 6                             # correct
        y > -3                              # wrong inequality-not-reversed
        2y > -6                             # follows
        p = 1/4                             # correct
        p/(1 - p) = 0.333                   # rounded
        sin(z) = 2z                         # unchecked
    """),
    "one mistake counts once, and a second is found": (PRIORS, """
        |Σ| = 1 + 0.25 = 1.25               # wrong determinant-added
        Σ^-1 = [[0.8, -0.4], [-0.4, 0.8]]   # follows
        Δ^2 = 3.2                           # follows
        P(B|A) = 0.9                        # wrong wrong-tail
    """),
    "a slip in a step that is not written": (PRIORS, """
        Δ^2 = 12                            # wrong not-inverted
        D_A^2(x_01) = 4.75                  # follows
    """),
    "a rule in any scale": (PRIORS, """
        w = (1, 1)                          # correct
        c = -0.75 ln 2 = -0.52              # rounded
        Assign to B if 2x1 + 2x2 < -1.04    # rounded
        Choose A when P(A|x) > 1/2          # correct
        π_A f_A(x) = π_B f_B(x)             # correct
        x2 = -x1 - 0.52                     # rounded
    """),
    "a prior added to a rescaled score": (PRIORS, """
        Assign to A if x1 + x2 > -ln 2      # wrong prior-on-rescaled-score
        So x_02 is assigned to A.           # follows
    """),
    "priors brought in after the function": (PRIORS, """
        f(x) = (4/3)(x1 + x2)               # correct
        Assign to A if f(x) > ln(1/2)       # correct
    """),
    "priors never brought in": (PRIORS, """
        f(x) = (4/3)(x1 + x2)               # wrong prior-left-out
    """),
    "a boundary, and the one that other priors would give": (PRIORS, """
        With equal priors, x1 + x2 = 0      # unchecked
        The boundary is x2 = -x1 + 0.52     # wrong prior-inverted
    """),
    "an inequality for no class": (PRIORS, """
        x1 + x2 < -0.75 ln 2                # unchecked
    """),
    "decisions": (PRIORS, """
        The point (0, -0.5) belongs to A.   # correct
        (0, -0.6) → A                       # wrong largest-chosen
        x_02 は B に判別される。             # correct
        将 x_01 判归 B。                     # wrong
        Точку (5, 5) относим к классу A.    # correct
    """),
    "a normal table": (PRIORS, """
        P(B|A) = Φ(-1.45) = 0.0735          # rounded
        P(A|B) = 0.1977                     # rounded
        P_e = 0.1249                        # wrong
    """),
    "names of the author's own": (PRIORS, """
        Let u = x1 + x2                     # correct
        f(x) = log 2 + 4u/3                 # correct
        gap = 16/3                          # correct
        Mahal = 5.17                        # unchecked
        w = Σ^-1 q                          # unchecked
        μ_A = μ_B                           # correct
        Σ^-1 ≠ [[1, 2], [2, 1]]             # correct
    """),
    "rounding carried forward": (SEVEN, """
        S^-1 ≈ [[0.27, -0.07], [-0.07, 0.16]]   # rounded
        D^2 = 3.5525                            # rounded
        D^2 = 3.5589                            # rounded
        D^2 = 3.6635                            # wrong pooled-by-size
    """),
    "rounding that was never written": (SEVEN, """
        D^2 = 3.5525                        # wrong
    """),
    "another divisor": (SEVEN, """
        S = W/7                             # convention
        |S| = 654/49                        # convention
    """),
    "a divisor that the problem rules out": (SEVEN | {"conventions": {"divisor": "n-1"}}, """
        S = [[3, 9/7], [9/7, 5]]            # wrong other-convention
        |S| = 654/49                        # follows
    """),
    "captions": (SEVEN, """
        The mean of G1 is (4, 10).          # correct
        grand mean = (5.75, 11.75)          # wrong mean-of-means
        群2の平均は (7.5, 13.5) である。      # correct
    """),
    "general formulas": (SEVEN, r"""
        $W_k = \sum_i (x_i - \bar x_k)(x_i - \bar x_k)^T$       # correct
        $B = \sum_k n_k (\bar x_k - \bar x)(\bar x_k - \bar x)^T$   # correct
        $w = S(\bar x_1 - \bar x_2)$                            # wrong not-inverted
    """),
    "a wrong equation, rightly solved": (FISHER, """
        (k + 1)(6k - 15) = 0                # wrong digit-miscopied
        k = -1, 5/2                         # follows
        a = (5, 2)                          # follows
    """),
    "an equation that only the best root satisfies": (FISHER, """
        (k - 1)(6k - 13) = 0                # wrong sign-lost
    """),
    "directions": (FISHER, """
        a = (0.908, 0.419)                  # rounded
        w = (-26, -12)                      # correct
        a1 = 6, a2 = 13                     # wrong slope-inverted
    """),
    "the slope defined the other way up": (FISHER, """
        k = a2/a1                                   # convention
        F(k) = 21(1 + k)^2/(42 + 60k + 56k^2)       # convention
        k = -1, 6/13                                # convention
    """),
    "two thresholds": (NESTED, """
        x^2 = (8/3) ln 2                    # correct
        x = ±1.36                           # rounded
        Choose B if x < -1.36 or x > 1.36   # rounded
        R_B = (-∞, -1.36) ∪ (1.36, ∞)       # rounded
        Assign to A if |x| > 1.36           # wrong inside-for-outside
    """),
    "a root lost": (NESTED, """
        x = 1.36                            # wrong root-lost
    """),
    "a branch lost": (NESTED, """
        Assign to B if x > 1.36             # wrong root-lost
    """),
    "a letter that means something else": (PRIORS, """
        c = ln(π_B/π_A) = -0.693            # rounded
        a = w'x + w_0 = 0.0265              # rounded
        v = (1, 2)                          # unchecked
        Let v = (2, -1)                     # correct
    """),
    "scores without their equal priors": (THREE, """
        h1(x) = x1 - 0.5                    # convention
        h2(x) = 2x1 + 2x2 - 12              # wrong half-dropped
        h1 = 1.5, h2 = -4                   # follows
    """),
    "numbering and full-width type": (SCREENING, """
        （1）P（ill|x）＝0.296                # rounded
        （2）so the patient is ill           # correct
    """),
    "labels that are words": (SCREENING, """
        P(ill | x) = 0.04/0.135 = 0.296     # rounded
        R(well | x) = 50 × 0.296 = 14.8     # rounded
        R(ill) = 0.095 × 50 = 4.75          # wrong costs-transposed
    """),
    "counts": (COUNTS, """
        Choose A for x = 0, 1, 2, 3         # correct
        Choose B if x ≥ 4                   # correct
        Choose A if x ≤ 4                   # wrong
        so the item goes to A               # follows
    """),
    "a ratio of weights upside down": (SEVEN, """
        a_1 : a_2 = 6 : 13                  # wrong slope-inverted
        Z = 6x_1 + 13x_2 - 187.25           # follows
    """),
    "a wrong term that vanishes at the point": (ON_AXIS, """
        f(x) = 2x1 + (70/3)x2 - 61/6 + ln 2 # wrong power-of-ten
    """),
    "letters that other books use": (ON_AXIS, """
        ρ1^2 = 4 + 4 + 4/3 = 9.33           # rounded
        k(1/2) = (7/3 + 2)/8 = 0.542        # rounded
    """),
    "a bare P for the error of one class": (UNEVEN, """
        P = 0.0452                          # rounded
    """),
    "a bare P for the error in all": (UNEVEN, """
        The total error is P = 0.1121       # rounded
    """),
    "the error of one class given as the total": (UNEVEN, """
        The total error is P = 0.0452       # wrong
    """),
    "a wrong boundary through the given point": (PRIORS | {"points": [[2, 1]]}, """
        The boundary is x1 + x2 = 3         # wrong
    """),
    "a sum at the given point": (PRIORS | {"points": [[2, 1]]}, """
        x1 + x2 = 3                         # correct
    """),
    "classes numbered from zero": (NAMED, """
        μ_0 = (4, 2), μ_1 = (0, 0)          # correct
        w = Σ(μ_1 - μ_0) = (-14, -6)        # wrong not-inverted
    """),
    "letters of a quantity that the problem does not need": (EVEN, """
        λ_1 = 3                             # unchecked
        k_1 = 7.31                          # unchecked
        a = 7                               # unchecked
    """),
    "a letter that the author defines otherwise": (SEVEN, """
        n = n_1 + n_2 - 2 = 5               # correct
        c = (n_1 + 4)/n_2                   # unchecked
    """),
    "a letter for what is asked, and one that is not": (NAMED | {"ask": ["cutoff"]}, """
        b = 7.7                             # unchecked
        c = 7.7                             # wrong
    """),
    "a usual letter with the value of something else": (NAMED, """
        b = (4, 2)                          # correct
        V = [[0.92, -0.38], [0.38, 0.92]]   # unchecked
        u = (5, 1)                          # unchecked
    """),
    "a name given one value after another": (None, """
        v = (1, 1)                          # correct
        v = (1, -1)                         # correct
    """),
    "other cases than the problem's": (SEVEN, """
        m_1 = (4, 10), D^2 = 3.5589                     # rounded
        Leaving out (2, 12): m_1 = (5, 9), n_1 = 2      # unchecked
        For the first variable alone, D^2 = 2.917       # unchecked
        Answer: D^2 = 3.9                               # wrong
    """),
    "classes as the arguments of P": (SCREENING, """
        P(ω1) = 0.05, P(ω2) = 0.95          # correct
        P(+) = 0.04 + 0.095 = 0.135         # correct
        P(ω1|+) = 0.296                     # rounded
        P(-|ill) = 0.2                      # unchecked
    """),
    "two letters as one name": ({"classes": {
        "A": {"rows": [1, 2, 3, 6]}, "B": {"rows": [4, 7, 8, 9]}}}, """
        SS_A = 14, df = 6                   # correct
        SS_B = 41                           # wrong digits-swapped
    """),
    "divided by n, and pooled over n - 2": (SEVEN, """
        S_1 = (1/3)[[8, -4], [-4, 8]]       # convention
        S_2 = (1/4)[[13, 13], [13, 27]]     # convention
        S = (3 S_1 + 4 S_2)/5               # correct
        D^2 = 3.5589                        # rounded
    """),
    "the Laplace function of Russian tables": (EVEN, """
        По таблице Φ(1,5) = 0,4332          # rounded
        P_e = 0,5 - Φ(1,5) = 0,0668         # rounded
    """),
    "regions as sets of counts": (COUNTS, """
        R_A = {0, 1, 2, 3}                  # correct
        R_B = {5, 6, ...}                   # wrong
    """),
    "a decision from a wrong score function": (THREE, """
        h1(x) = x1 - 0.5                    # convention
        h2(x) = 2x1 + 2x2 - 12              # wrong half-dropped
        So x_0 is assigned to class 1.      # follows
    """),
    "a row for a column": (NAMED, """
        w^T = (-1, -1)                      # correct
    """),
    "two names for one number": (NAMED, """
        Here b = c = 1                      # unchecked
        P(no|yes) = P(yes|no) = 0.1103      # rounded
    """),
    "Fisher's criterion from other matrices than ours": (FISHER, """
        S_W = [[25/3, 7/3], [7/3, 13]]      # convention
        S_B = (49/4)[[1, 1], [1, 1]]        # convention
        |S_W^-1 S_B - λI| = 0               # unchecked
        λ_1 = 1.984                         # convention
    """),
    "what a sentence does not assert": (PRIORS, """
        We must decide whether x_01 belongs to B.
        判断该样品是否属于 B。
        Пусть x ∈ B.
        未判归任一总体的即被拒判。
        Points with a negative score are assigned to B.
        By distance alone, x_01 goes to B.          # unchecked
        The condition f(x_01) < 0 fails.            # unchecked
        帰無仮説 Δ^2 = 0                             # unchecked
        The perpendicular bisector is x1 + x2 = 0   # unchecked
        The Euclidean distance is d^2 = 8           # unchecked
        If Σ = I, then D^2 = 8                      # unchecked
        Which class? x_01 goes to B.                # wrong
    """),
    "a formula in the author's own decimals": (NAMED, """
        j = 1.73                            # unchecked
        Δ^2 = 2j*j = 6                      # unchecked
    """),
    "comparisons": (PRIORS, """
        0.3 > 0.5                           # wrong
        f(x_01) < 0                         # wrong
        Σ ≠ [[1, 0.5], [0.5, 1]]            # wrong
        P(B) < P(A)                         # correct
    """),
    "sums of probabilities": (COUNTS, r"""
        $\sum_{x=0}^{3} e^{-2} 2^x/x! = 0.857$          # rounded
        $\sum_{x=4}^{\infty} e^{-2} 2^x/x! = 0.143$     # rounded
    """),
    "tables": (SEVEN, """
        | point | D_1^2 | decision |
        |---|---|---|
        | (6, 11) | 0.956 | G1 |            # rounded
        | (4, 11) | 0.5 | G1 |              # wrong

        | true class | G1 | G2 |
        |---|---|---|
        | G1 | 3 | 0 |                      # correct
        | G2 | 2 | 2 |                      # wrong

        APER = 2/7                          # follows
    """),
}  # fmt: skip


@pytest.mark.parametrize("name", SCRIPTS)
def test_each_line_gets_the_verdict_that_a_marker_gave_it(name):
    problem, script = SCRIPTS[name]
    lines = [line.partition("#") for line in script.splitlines()]
    report = check(problem, text="\n".join(work.strip() for work, *_ in lines))
    for number, (work, _, marks) in enumerate(lines, 1):
        entries = [entry for entry in report.entries if entry.line == number]
        worst = max(entries, key=lambda entry: entry.verdict.rank, default=None)
        verdict, *slips = marks.split() or [None]
        assert (worst and worst.verdict) == verdict, work
        assert set(slips) <= {slip for entry in entries for slip in entry.slips}, work


def test_a_slip_is_not_named_through_a_rounding_made_without_it():
    """Δ² = 3.5589. No slip gives 2.742, though it lies between a slip's value and the rounding."""
    report = check(SEVEN, text="S^-1 ≈ [[0.27, -0.07], [-0.07, 0.16]]\nD^2 = 2.742")
    assert (report.first_error, report.entries[1].slips) == (2, ())


def test_drawn_matrices_and_ruled_tables_are_read_on_their_own_lines():
    drawn = """
        Σ⁻¹ = (1/3) ⎛  4  −2 ⎞
                    ⎝ −2   4 ⎠

        │   1  0.5 │ = 0.57
        │ 0.5    1 │

        Point  D_A²
        ─────  ────
        x₀₁    2.33
        x₀₂    9.99
    """
    verdicts = [(entry.line, entry.verdict) for entry in check(PRIORS, text=drawn).entries]
    assert verdicts == [(2, "correct"), (5, "wrong"), (10, "rounded"), (11, "wrong")]


def test_a_general_formula_reaches_no_answer_until_its_numbers_are_put_in():
    problem = PRIORS | {"ask": ["weights", "inequality"]}
    formulas = "w = Σ^-1 (μ_A - μ_B)\nAssign to A if π_A f_A(x) > π_B f_B(x)"
    assert check(problem, text=formulas).missing == ("weights", "inequality")
    worked = "w = Σ^-1 (μ_A - μ_B)\n= (4/3, 4/3)\nf(x) = ln 2 + (4/3)(x1 + x2)\nA if f(x) > 0"
    assert check(problem, text=worked).missing == ()
