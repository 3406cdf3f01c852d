"""A small course, and a learner who can be told to answer rightly or wrongly."""

from collections import Counter
from functools import cached_property

from mastery.engine import grading
from mastery.engine import questions as q
from mastery.formats.detect import read_questions
from mastery.models import Classroom, Course, Question
from mastery.services import banks, enrolling
from tests.support import Agent, decide, person

LESSON = """The Moon's pull raises two bulges of water, on opposite sides of the Earth. {#bulges}

Spring tides come when the Sun and the Moon pull along one line, twice a month. {#springs}

A narrowing bay squeezes the incoming water, and so makes the range larger. {#bays}
"""
COLOURS = ("amber", "blue", "crimson", "dun")
MYTHS = {"one-bulge": "bulges", "spring-season": "springs"}


def choice(label, number, shift=0):
    """Banks made with different shifts differ in their keys, and in nothing else."""
    myth = list(MYTHS)[number % 2]
    rights = [place == (number + shift) % 4 for place in range(4)]
    options = [
        q.Option(
            text=f"The {colour} buoy of {label}", right=right, misconception=myth * (not right)
        )
        for colour, right in zip(COLOURS, rights, strict=True)
    ]
    key = COLOURS[rights.index(True)]
    return q.Question(
        stem=f"Which buoy marks {label}?",
        body=q.Choice(options=options),
        hints=("Think of where the water goes.", f"It is the {key} buoy of {label}."),
        explanation=f"Because of the {key} paint.",
    )


def one_of_each_type(shift=0):
    colours = [*COLOURS[shift:], *COLOURS[:shift]]
    picks = q.Choice(options=[q.Option(text=c, right=c == colours[0]) for c in COLOURS])
    typed = q.Short(options=[q.Option(text=colours[0], right=True)])
    bodies = [
        q.Choice(
            type="multi",
            options=[q.Option(text=c, right=c in colours[: shift + 2]) for c in COLOURS],
        ),
        q.Choice(
            type="truefalse",
            options=[q.Option(text="True", right=not shift), q.Option(text="False", right=shift)],
        ),
        typed,
        q.Numeric(options=[q.Number(value=f"h + {shift}")], unit="m"),
        q.Matching(pairs=[q.Pair(prompt=f"Buoy {n}", match=c) for n, c in enumerate(colours)]),
        q.Ordering(steps=colours),
        q.Cloze(gaps=[picks, typed]),
    ]
    stems = {"cloze": "Type [[2]] and pick [[1]].", "numeric": "Give $h$, which is {{h}} m."}
    return [
        q.Question(
            stem=stems.get(body.type, f"A {body.type} question."),
            body=body,
            variables=[q.Variable(name="h", low=1, high=900)] if body.type == "numeric" else [],
        )
        for body in bodies
    ]


def classroom(slug="tides", *, gate=4, modules=1, shift=0, wait=0, teacher="teacher"):
    """`gate` is the number of gate items in each dimension."""
    course = Course.objects.create(title=slug.capitalize(), slug=slug, exam_size=4)
    concept = course.concepts.create(name="Tidal bulges", slug="tidal-bulges", anchor="bulges")
    for myth, anchor in MYTHS.items():
        contrast = f"Compare it with what the lesson says of {anchor}."
        course.misconceptions.create(
            name=f"The {myth} myth", slug=myth, anchor=anchor, contrast=contrast
        )
    for place in range(1, modules + 1):
        module = course.modules.create(
            title=f"Part {place}", slug=f"part-{place}", position=place, wait_minutes=wait
        )
        body = LESSON if place == 1 else f"What only part {place} teaches. {{#later-{place}}}"
        module.lessons.create(title="Why tides happen", slug=f"lesson-{place}", body=body)
        Question.objects.bulk_create(
            Question(
                module=module,
                dimension=dimension,
                pool=pool,
                concept=concept if dimension == "recall" else None,
                item=choice(f"{pool} {dimension} {place}.{number}", number, shift),
            )
            for pool, count in {"practice": 2, "gate": gate, "exam": 1}.items()
            for dimension in q.DIMENSIONS
            for number in range(count)
        )
    course.teachers.add(teacher := person(teacher, "teacher"))
    return Classroom.objects.create(title="Form 4", course=course, teacher=teacher)


def imported_classroom():
    """A GIFT file as teachers have them: no lesson, category, dimension or misconception."""
    kinds = [
        "Which harbour has berth {n}? {{=Leith ~Oban#Too far west. ~Wick ~Ayr}}",
        "Berth {n} dries out at low water. {{T}}",
        "How many metres are in {n} kilometres? {{#{n}000:0.5}}",
        "Berth {n} lies on the {{=Forth =Firth of Forth}} estuary.",
        "Match the marks of berth {n}. {{=port -> red =starboard -> green =danger -> black}}",
        "Who may use berth {n}? {{~%50%Ferries ~%50%Yachts ~%-100%Tankers}}",
    ]
    gift = "\n\n".join(kinds[n % len(kinds)].format(n=n) for n in range(1, 31))
    course = banks.new_course("Harbours")
    bank = read_questions(gift.encode(), "harbours.gift")
    banks.store_questions(banks.module_named(course, "Harbours"), bank)
    course.teachers.add(teacher := person("teacher", "teacher"))
    return Classroom.objects.create(title="Form 5", course=course, teacher=teacher)


def practise_with(room, items):
    """Replace the first module's practice questions."""
    module = room.course.modules.first()
    module.questions.filter(pool="practice").delete()
    Question.objects.bulk_create(Question(module=module, item=item) for item in items)


def open_for_review(room, paper):
    decide(Agent(room.teacher, room.document)("set_paper_review", module="part-1", paper=paper))


TEACH_BACK = {
    "recall": "Here is how I would put it: the Moon lifts water into a pair of bulges.",
    "connections": "With the Sun in line the pulls add up, which gives spring tides.",
    "application": "Fundy is a narrow bay, so its range is huge.",
    "transfer": "A planet's pull would raise bulges in the rock of its moon.",
}


def rubric(score=4, **changes):
    scores = [
        {
            "dimension": dimension,
            "score": score,
            "lesson_quote": "raises two bulges of water, on opposite sides",
        }
        for dimension in q.DIMENSIONS
    ]
    scores[0].update(changes)
    return scores


def response(row, right):
    if right:
        return grading.right_response(row.item, row.seed)
    wrong = (o.id for o in row.shown.options if not grading.grade(row.item, row.seed, [o.id]).right)
    return [next(wrong)]


class Learner:
    """`agent` holds a token, `page` is the person at their page, and `teacher` is at theirs."""

    def __init__(self, room=None, name="ada"):
        self.room = room or classroom()
        self.user = person(name, "student")
        self.document = enrolling.enrol(self.room, self.user)
        self.agent = Agent(self.user, self.document)
        self.page = Agent(self.user, self.document, page=True)

    @cached_property
    def teacher(self):
        return Agent(self.room.teacher, self.document, page=True)

    @property
    def gate(self):
        return self.agent.ok("get_learner_state").data["gate"]

    @property
    def route(self):
        return self.agent.ok("request_next_action").data["action"]

    def html(self, query=""):
        return self.page.client.get(self.document.get_absolute_url() + query).text

    def row(self, number):
        return self.document.servings.get(number=number)

    def answer(self, right, **arguments):
        row = self.row(self.agent.ok("get_current_question").data["question"])
        return self.agent.ok("submit_answer", answer=response(row, right), **arguments)

    def fill(self, **misses):
        """Answer the open paper, missing so many items in each dimension that is named."""
        misses = Counter(misses)
        for place, item in enumerate(self.agent.state.paper.items, 1):
            misses[item.dimension] -= 1
            answer = response(self.row(item.serving), misses[item.dimension] < 0)
            self.page.ok("answer_item", item=place, answer=answer)

    def sit(self, **misses):
        self.page.ok("start_sitting")
        self.fill(**misses)
        return self.agent.ok("submit_exam")

    def teach_back(self, score=4, **changes):
        self.page.ok("write_teach_back", **TEACH_BACK)
        return self.agent("score_rubric", scores=rubric(score, **changes))

    def be_let_through(self):
        self.teacher.ok("override_gate", decision="open", reason="Shown in class.")
        return self
