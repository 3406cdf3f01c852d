"""For two banks that differ only in their keys, all that comes before an answer is the same."""

import re
from itertools import count

import pytest
from django.db import transaction

from mastery.engine import grading, presentation
from mastery.replies import feedback
from mastery.services import delivery
from mastery.workbench import mastery
from tests.mastery.school import (
    COLOURS,
    TEACH_BACK,
    Learner,
    choice,
    classroom,
    one_of_each_type,
    practise_with,
    rubric,
)

pytestmark = pytest.mark.django_db

TYPES = ["single", *(each.type for each in one_of_each_type())]
# Random for each page, or numbers that the database gave to rows.
INCIDENTAL = re.compile(r'\b[A-Za-z0-9]{64}\b|mark"?[=:] ?"\w+"|/mastery/\d+|"call-\d+"')


def tries(kind):
    """A call of every tool that does not answer, with a guess at the key wherever text is taken."""
    guess = {"single": f"The {COLOURS[0]} buoy of the bay", "truefalse": "True"}.get(kind, "amber")
    yield "log_coaching_note", {"note": guess}
    yield "set_lesson_aim", {"aim": guess}
    yield "navigate_to_anchor", {"anchor": guess}
    yield "score_rubric", {"scores": rubric(lesson_quote=guess)}
    yield "score_rubric", {"scores": rubric(learner_words=f"I would say that it is: {guess}")}
    yield "submit_answer", {"answer": []}
    yield "prescribe_drill", {"misconception": "one-bulge"}
    yield "get_hint", {}
    for name, action in sorted(mastery.actions.items()):
        if not (action.withheld or action.input_schema.get("required") or name == "submit_exam"):
            yield name, {}


def seen(kind, shift, monkeypatch, papers=False):
    """Every reply, tool list, page and export, from a fresh site with the same seeds."""
    seeds = count()
    monkeypatch.setattr(delivery, "new_seed", lambda: f"seed {next(seeds)}")
    with transaction.atomic():
        room = classroom(shift=shift)
        items = [choice("the bay", 0, shift), *one_of_each_type(shift)]
        practise_with(room, [each for each in items if each.type == kind])
        ada = Learner(room)
        found = []

        def look(calls):
            for words in (TEACH_BACK["recall"], f"The Moon's bulges of water are {COLOURS[0]}."):
                typed = TEACH_BACK | {"recall": words}
                found.append(ada.page("write_teach_back", **typed).model_dump_json())
            found.extend(
                ada.agent(name, **arguments).model_dump_json() for name, arguments in calls
            )
            found.append(ada.agent.client.get(f"{ada.agent.base}/tools").text)
            found.append(ada.page("export_record").model_dump_json())
            found.extend(INCIDENTAL.sub("", ada.html(query)) for query in ("", "?view=model"))

        look([("get_current_question", {}), *tries(kind)])
        if papers:
            for start in (
                lambda: ada.page.ok("start_sitting"),
                lambda: ada.be_let_through().agent.ok("start_exam"),
            ):
                found.append(start().model_dump_json())
                # Even once the items are answered, nothing differs until the paper is handed in.
                for place, item in enumerate(ada.agent.state.paper.items[:4], 1):
                    ada.page.ok(
                        "answer_item",
                        item=place,
                        answer=[ada.row(item.serving).shown.options[0].id],
                    )
                look(tries(kind))
                ada.document.servings.update(responses=[])
                ada.page.ok("submit_exam", leave_blank=True)
        found.append(str(list(ada.document.calls.order_by("pk").values_list("arguments", "reply"))))
        transaction.set_rollback(True)
    return found


@pytest.mark.parametrize("kind", TYPES)
def test_nothing_before_an_answer_depends_on_the_key(kind, clock, monkeypatch):
    pair = [[choice("the bay", 0, n), *one_of_each_type(n)][TYPES.index(kind)] for n in (0, 1)]
    assert grading.key(pair[0], "seed") != grading.key(pair[1], "seed")
    both = [seen(kind, shift, monkeypatch, papers=kind == "single") for shift in (0, 1)]
    for one, other in zip(*both, strict=True):
        assert one == other


def unshuffled(monkeypatch):
    monkeypatch.setattr(presentation, "_shuffled", lambda texts, *_: list(texts))


def hint_from_the_key(monkeypatch):
    def hint(context, question, row):
        return feedback.Hint(rung=1, text=f"{len(grading.key(row.item)[0])} letters.")

    monkeypatch.setattr(feedback, "_concept", hint)


def notes_screened_against_the_key(monkeypatch):
    def texts(document):
        return [text * 9 for row in document.servings.all() for text in grading.key(row.item)]

    monkeypatch.setattr(delivery, "shown_texts", texts)


@pytest.mark.parametrize(
    ("plant", "kind"),
    [
        (unshuffled, "ordering"),
        (hint_from_the_key, "short"),
        (notes_screened_against_the_key, "single"),
    ],
)
def test_a_planted_leak_is_caught(plant, kind, clock, monkeypatch):
    plant(monkeypatch)
    assert seen(kind, 0, monkeypatch) != seen(kind, 1, monkeypatch)
