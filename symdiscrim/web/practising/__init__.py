"""The Practise screen.

    numbers    the problem file of a variant, with the author's numbers or new ones
    exercise   its paper, key and scheme, which are cached
    echo       each line as it is read, with no verdict
    attempt    the verdicts on a student's work, and how far each part has come
    stages     the steps of the model solution, with their values and without
    hints      help, in grades

`draw` turns a `problem` into a `variant`. The other calls take that variant, and most take `work`,
which holds a text for each part.
"""

from dataclasses import replace
from hashlib import sha256
from itertools import islice

from symdiscrim.documents import phrase
from symdiscrim.web.practising import hints, numbers
from symdiscrim.web.practising.attempt import attempt_at, warm_up
from symdiscrim.web.practising.echo import echoes
from symdiscrim.web.practising.exercise import Exercise, Work, exercise_of
from symdiscrim.web.request import Reply, Request, file_reply, malformed


def draw(request: Request) -> Reply:
    """With a `seed` the numbers are new, and the answers differ from those of any `variant`."""
    problem, options = request.problem, request.options
    if "seed" not in request:
        return {"variant": numbers.as_set(problem, options)}
    shown = _exercise(request).sheet if "variant" in request else None
    return {"variant": numbers.drawn(problem, request.get("seed", int), shown, options)}


def question(request: Request) -> Reply:
    """`fixed` says why the numbers cannot vary, and is empty if they can."""
    exercise, options = _exercise(request), request.options
    paper = exercise.paper()
    return {
        "title": exercise.sheet.problem.title,
        "givens": exercise.html(paper.givens),
        "parts": [
            {
                "label": steps[0].label,
                "question": exercise.html([replace(steps[0], margin=None), *steps[1:]]),
            }
            for steps in paper.parts
        ],
        "tables": [
            {"title": phrase(t.title, options), "html": exercise.html(t.steps)}
            for t in paper.tables
        ],
        "files": [file_reply(name, file.content) for name, file in exercise.data.items()],
        "fixed": numbers.why_fixed(request.problem, options),
    }


def echo(request: Request) -> Reply:
    """How the lines of one `part` are read. The rest of the work may settle their notation."""
    exercise = _exercise(request)
    work = _work(request, exercise)
    read = echoes(exercise, work, exercise.passages(work))
    return {
        "lines": [read[line] for line in work.lines_of(_index(request, "part", len(work.texts)))]
    }


def judge(request: Request) -> Reply:
    exercise = _exercise(request)
    work = _work(request, exercise)
    if not any(work.texts):
        warm_up(exercise)
    return attempt_at(exercise, work).json()


def hint(request: Request) -> Reply:
    """The hint of this `grade`, from 0, on a `line` of a `part`, or with no line on the part."""
    exercise = _exercise(request)
    work = _work(request, exercise)
    attempt, part = attempt_at(exercise, work), _index(request, "part", len(work.texts))
    if "line" in request:
        lines = work.lines_of(part)
        ladder = hints.on_line(attempt, part, lines[_index(request, "line", len(lines))])
    else:
        ladder = hints.on_part(attempt, part)
    grade = _index(request, "grade", hints.MOST_GRADES)
    given, following = next(islice(ladder, grade, None), None), next(ladder, None)
    return {
        "html": exercise.html(given.steps if given else ()),
        "help": following and following.kind,
    }


def save(request: Request) -> Reply:
    """The script, and the problem file from which `exam --as-set` makes a folder to mark it."""
    exercise = _exercise(request)
    stem = f"practice-{sha256(exercise.text.encode()).hexdigest()[:6]}"
    return {
        "script": file_reply(f"{stem}.txt", _work(request, exercise).script),
        "problem": file_reply(f"{stem}.toml", exercise.text),
    }


def _exercise(request: Request) -> Exercise:
    return exercise_of(request.get("variant", str), request.options)


def _work(request: Request, exercise: Exercise) -> Work:
    texts = tuple(request.get("work", list))
    if len(texts) != len(exercise.labels) or not all(isinstance(text, str) for text in texts):
        raise malformed("work")
    return Work(exercise.labels, texts)


def _index(request: Request, key: str, count: int) -> int:
    if (index := request.get(key, int)) not in range(count):
        raise malformed(key)
    return index


CALLS = (draw, question, echo, judge, hint, save)
