import symdiscrim


def test_the_rows_are_not_given_the_decision_at_a_point():
    """The means are 3/2 and 11/2, so the cut at 7/2 parts the rows and gives 3 to A."""
    problem = {"classes": {"A": {"rows": [1, 2]}, "B": {"rows": [4, 7]}}, "points": [3] * 30}
    answers = symdiscrim.solve(problem, simulate=False).answers
    assert answers["decisions"] == ["A"] * 30
    assert answers["confusion"] == {"A": {"A": 2, "B": 0}, "B": {"A": 0, "B": 2}}
