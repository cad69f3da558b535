"""The calls of the Practise screen.

In the starter "two-groups", Σ = [[2, 1], [1, 3]] and μ_A − μ_B = (2, −1). By hand, |Σ| = 5,
Σ⁻¹ = [[3, −1], [−1, 2]]/5, w = (7, −4)/5 and Δ² = 18/5.
"""

import html
import re
import tomllib
from base64 import b64decode, b64encode

import pytest

import symdiscrim
from symdiscrim.documents import LANGUAGES
from symdiscrim.examples import starters
from symdiscrim.web.practising import hints
from tests.web.servers import reply_to

SHORT = 'ask = ["precision", "weights", "separation", "decisions"]\n' + starters()["two-groups"]
INVERSE = "Σ^-1 = (1/5)[[3, -1], [-1, 2]]"
IN_PARTS = """
covariance = 4
points = [2]
classes = { A = { mean = 0 }, B = { mean = 6 } }

[[parts]]
label = "i"
ask = ["thresholds"]
marks = 3

[[parts]]
label = "ii"
given = { classes = { B = { mean = 10 } } }
ask = ["thresholds"]

[[parts]]
label = "iii"
text = "Why is the threshold <b>midway</b>?"
answer = "The priors and the variances are equal."
"""


def call(name, **values):
    reply = reply_to(f"practising.{name}", **values)
    assert "result" in reply, reply
    return reply["result"]


def text_of(markup):
    """The words, with a blank after each number and sign of a formula."""
    return html.unescape(re.sub(r"<[^>]+>", "", re.sub(r"</(mn|mo|p)>", " ", markup)))


def numbers_in(markup):
    return set(re.findall(r"\d+(?:\.\d+)?", text_of(markup)))


class Student:
    def __init__(self, text, tables=None, lang="en"):
        self.problem = {"text": text, "tables": tables or {}}
        self.sent = {"variant": call("draw", problem=self.problem)["variant"], "lang": lang}
        self.question = call("question", problem=self.problem, **self.sent)

    def writes(self, *texts):
        self.sent["work"] = [*texts, *[""] * (len(self.question["parts"]) - len(texts))]
        return call("judge", **self.sent)["parts"]

    def hints(self, first, **place):
        """Each hint's kind and markup, as one press after another brings them."""
        found, kind = [], first
        while kind:
            hint = call("hint", grade=len(found), **place, **self.sent)
            found.append((kind, hint["html"]))
            kind = hint["help"]
        return found


def verdicts(parts):
    return [line["verdict"] for part in parts for line in part["lines"]]


def test_each_answer_is_a_part_and_the_first_numbers_are_the_authors():
    student = Student(SHORT)
    assert [part["label"] for part in student.question["parts"]] == list("abcd")
    assert "inverse" in student.question["parts"][0]["question"]
    assert tomllib.loads(student.sent["variant"])["covariance"] == [[2, 1], [1, 3]]
    assert not student.question["fixed"]


@pytest.mark.parametrize(
    "inverse",
    [INVERSE, "\\Sigma^{-1} = \\frac15\\begin{pmatrix}\n3 & -1 \\\\\n-1 & 2\n\\end{pmatrix}"],
)
def test_right_work_completes_its_parts(inverse):
    parts = Student(SHORT).writes(f"|Σ| = 2*3 - 1*1 = 5\n{inverse}", "w = (1.4, -0.8)")
    assert [part["state"] for part in parts] == ["complete", "complete", "open", "open"]
    assert set(verdicts(parts)) <= {"correct", None}
    assert parts[1]["marks"] == parts[1]["out_of"] > 0


def test_a_mistake_is_followed_through_without_the_right_value():
    # With the signs kept, Σ⁻¹ = [[3, 1], [1, 2]]/5, and so w = (1, 0) and Δ² = 2.
    parts = Student(SHORT).writes("Σ^-1 = (1/5)[[3, 1], [1, 2]]", "w = (1, 0)", "Δ^2 = 2")
    assert verdicts(parts) == ["wrong", "follows", "follows"]
    assert [part["state"] for part in parts[:3]] == ["open", "followed", "followed"]
    assert "Still to find: the inverse" in text_of(parts[0]["comment"])
    assert not any(line["comment"] for part in parts for line in part["lines"])


@pytest.mark.parametrize(
    ("line", "slip"),
    [
        ("Δ^2 = 5", "covariance was ignored"),  # 2² + 1², with no inverse
        ("Δ^2 = 3.7", "digit"),
        ("Δ^2 = 2*1.4 + 0.8 = 4.85", "two sides"),
    ],
)
def test_only_the_last_hint_on_a_wrong_line_has_the_value(line, slip):
    student = Student(SHORT)
    (judged,) = student.writes(INVERSE, "", line)[2]["lines"]
    assert (judged["verdict"], judged["comment"]) == ("wrong", "")
    kinds, shown = zip(*student.hints(judged["help"], part=2, line=0), strict=True)
    assert kinds == ("slip", "step", "value")
    assert slip in text_of(shown[0])
    assert "Σ" in shown[1]
    assert [bool(numbers_in(each) & {"3.6", "18"}) for each in shown] == [False, False, True]


def test_a_stuck_student_is_led_from_what_is_already_found():
    student = Student(SHORT)
    from_nothing = student.hints(student.writes()[1]["help"], part=1)
    assert [kind for kind, _ in from_nothing] == ["step", "value", "step", "value"]
    assert "To invert" in from_nothing[0][1]
    (_, step), (_, value) = student.hints(student.writes(INVERSE)[1]["help"], part=1)
    assert "coefficients" in step
    assert numbers_in(step) == {"1"}  # the power of Σ⁻¹
    assert {"7", "4", "5"} <= numbers_in(value)


def test_the_step_to_a_decision_does_not_make_it():
    student = Student(SHORT)  # f(x₀) = log(3/2) − 2/5 > 0
    *_, (_, step), (_, value) = student.hints(student.writes()[3]["help"], part=3)
    assert "class A" in text_of(value)
    assert "class A" not in text_of(step)


@pytest.mark.parametrize(
    "name", ["densities", "fisher", "symbols", "counted-rows", "any-dimension"]
)
def test_no_step_holds_a_number_of_the_problem(name):
    student = Student(starters()[name])
    last = len(student.question["parts"]) - 1
    ladder = student.hints(student.writes()[last]["help"], part=last)
    steps = [markup for kind, markup in ladder if kind == "step"]
    assert steps
    assert numbers_in("".join(steps)) <= {"0", "1", "2"}


def test_the_sentences_told_before_the_value_have_no_place_for_one():
    english = symdiscrim.documents.messages.message
    early = [*hints.AT_ONCE, *hints.SLIPS, *hints.REWORDED.values(), *hints.PROOFS.values()]
    places = {name for key in early for name in re.findall(r"\{(\w+)", english("en", key))}
    assert places <= {"convention", "why", "place"}


def test_a_line_in_doubt_is_neither_right_nor_complete():
    student = Student('ask = ["cutoff"]\n' + starters()["two-groups"])
    (part,) = student.writes("c = 1.1954")  # c = 8/5 − log(3/2) = 1.19453…
    assert (verdicts([part]), part["state"]) == (["differs"], "doubted")
    assert not numbers_in(part["lines"][0]["comment"])


def test_what_is_left_of_an_answer_is_named_and_too_few_digits_are_explained():
    student = Student('ask = ["class_errors", "error"]\n' + starters()["two-groups"])
    errors, error = student.writes("P(B|A) = 0.1225", "P_e = 0.2")  # P_e ≈ 0.166
    assert re.sub(r"\s", "", text_of(errors["comment"])) == "Stilltofind:P(A∣B)."
    assert error["state"] == "open"
    assert "three significant digits" in error["lines"][0]["comment"]


def test_a_part_has_its_own_givens_and_prose_is_not_checked():
    student = Student(IN_PARTS)
    assert "<b>midway" not in student.question["parts"][2]["question"]
    first, second, prose = student.writes("t = (0 + 6)/2 = 3", "threshold = 3", "By symmetry.")
    assert (first["state"], first["marks"]) == ("complete", 3)
    assert verdicts([second, prose]) == ["wrong", None]
    assert student.writes("t = 3", "t = 5")[1]["state"] == "complete"
    assert (prose["state"], prose["help"]) == ("prose", "model")
    assert "not checked" in prose["comment"]
    assert "variances are equal" in student.hints("model", part=2)[0][1]


def test_words_under_another_part_are_not_taken_for_the_decision():
    # Both squares have positive coefficients in D_A² − D_B², so the boundary is an ellipse.
    parts = Student('ask = ["conic", "decisions"]\n' + starters()["quadratic"]).writes("an ellipse")
    assert verdicts(parts) == ["correct"]


def test_a_pasted_table_is_read():
    # Of 3 spam rows, 3 have an unknown sender and 2 a link; of 5 others, 1 and 1. Each gains 1.
    rows = [
        "| | spam | mail |",
        "| --- | --- | --- |",
        "| unknown | 4/5 | 2/7 |",
        "| yes | 3/5 | 2/7 |",
    ]
    parts = Student(starters()["counted-rows"]).writes("\n".join(rows))
    assert verdicts(parts)[2:] == ["correct", "correct"]


def test_the_echo_typesets_and_locates_a_fault_but_never_judges():
    student = Student(SHORT)
    lines = ["Δ² = 1/2 + x̄ᵀΣ⁻¹√(3)", "w = 3 +* 4", "<img src=x onerror=y> < 3", "(d) assign to A"]
    work = ["\n".join(lines), "", "", ""]
    good, bad, hostile, astray = call("echo", part=0, work=work, **student.sent)["lines"]
    assert set(good) == {"read", "faults"}
    assert "<msqrt>" in good["read"]
    assert not good["faults"]
    assert "“3 +* 4” cannot be read: “*” is out of place" in text_of(bad["faults"])
    assert "<img" not in str(hostile)
    assert "part (d)" in text_of(astray["faults"])


def test_a_line_that_ends_the_script_is_pointed_out():
    ending, later, *_ = Student(SHORT).writes("\\end{document}", "w = (1.4, -0.8)")
    assert verdicts([later]) == [None]
    assert "other lines are not read" in ending["lines"][0]["faults"]


def test_new_numbers_follow_the_seed_and_keep_the_authors_settings():
    student = Student(IN_PARTS.replace("[[parts]]", '[exam]\nfixed = ["covariance"]\n[[parts]]', 1))
    sent = {"problem": student.problem, "variant": student.sent["variant"]}
    first, again = (call("draw", seed=7, **sent)["variant"] for _ in range(2))
    keys = tomllib.loads(first)
    assert first == again
    assert keys["covariance"] in (4, [[4]])
    assert [each["mean"] for each in keys["classes"].values()] not in ([0, 6], [[0], [6]])


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_problem_that_cannot_vary_says_so(lang):
    quoting = 'story = "Class A has the mean 37.5."\n' + SHORT.replace("[3, 1]", "[37.5, 1]")
    reasons = {
        Student(text, lang=lang).question["fixed"] for text in (starters()["proofs"], quoting)
    }
    assert len(reasons - {""}) == 2


def test_a_variant_holds_the_rows_of_its_table_and_hands_out_what_is_not_printed():
    rows = "".join(f"{i % 7},{i * i % 11},{'AB'[i % 2]}\n" for i in range(40))
    table = b64encode(f"u,v,kind\n{rows}".encode()).decode()
    student = Student('data = "t.csv"\nclass_column = "kind"\nask = ["means"]', {"t.csv": table})
    assert "t.csv" not in student.sent["variant"]
    (file,) = student.question["files"]
    assert len(b64decode(file["content"]).splitlines()) == 41


@pytest.mark.parametrize(
    "change",
    [
        {"work": ["one part only"]},
        {"work": [1, 2, 3, 4]},
        {"part": 4},
        {"line": 5},
        {"grade": -1},
        {"variant": SHORT},
        {"variant": 'data = "/etc/hostname"'},
    ],
)
def test_a_malformed_call_is_refused(change):
    sent = {**Student(SHORT).sent, "work": ["w = 1", "", "", ""], "part": 0, "line": 0, "grade": 0}
    assert "fault is ours" not in reply_to("practising.hint", **sent | change)["error"]["message"]


def test_saved_work_gets_the_same_verdicts_from_check_and_the_same_marks_from_mark(tmp_path):
    student = Student(SHORT + "\n[exam]\nmarks = 20\n")
    parts = student.writes("Σ^-1 = (1/5)[[3, 1], [1, 2]]", "w = (1, 0)", "", "I choose B")
    files = call("save", **student.sent)
    problem, script = (tmp_path / files[key]["name"] for key in ("problem", "script"))
    problem.write_bytes(b64decode(files["problem"]["content"]))
    script.write_bytes(b64decode(files["script"]["content"]))

    assert [entry.verdict for entry in symdiscrim.check(problem, script).entries] == verdicts(parts)
    symdiscrim.exam(problem, output=tmp_path / "exam", as_set=True, format="md")
    (result,) = symdiscrim.mark(tmp_path / "exam", script).results.values()
    assert [part.marks for part in result.parts] == [part["marks"] for part in parts]
    assert 0 < result.marks < sum(part["out_of"] for part in parts) == 20


def test_a_true_step_is_not_wrong_for_being_the_last_so_far():
    student = Student('ask = ["discriminant"]\n' + starters()["naive-bayes"])
    term = "log(0.7^x1 * 0.3^(1 - x1)/(0.1^x1 * 0.9^(1 - x1))) = x1 log 21 - log 3"
    assert verdicts(student.writes(term)) == ["differs"]
    assert verdicts(student.writes("f(x) = x1 log 21 - log 3")) == ["wrong"]
