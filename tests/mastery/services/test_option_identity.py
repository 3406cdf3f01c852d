"""An option stays itself through edits, so that today's key can mark an earlier answer."""

import pytest

from mastery.engine import grading, identity, presentation, rekeying
from mastery.engine import questions as q
from mastery.models import Question

SEED = "seed"


def choice(*texts, type="single"):
    options = [q.Option(text=text.lstrip("*"), right=text.startswith("*")) for text in texts]
    return q.Question(stem="Which?", body=q.Choice(type=type, options=options))


def edited(*versions):
    row = Question()
    for version in versions:
        row.item = version
    return row.item


def is_right(served, today, *texts):
    response = [presentation.option_id(SEED, text) for text in texts]
    return grading.grade(rekeying.rekeyed(served, today, SEED), SEED, response).right


@pytest.mark.parametrize("ids_were_stored", [True, False])
def test_a_moved_key_reaches_an_option_that_was_also_mended_and_moved(ids_were_stored):
    served = choice("*Nucleus", "Mitocondria", "Ribosome")
    today = choice("Ribosome", "Nucleus", "*Mitochondria")
    today = edited(served, today) if ids_were_stored else today
    assert is_right(served, today, "Mitocondria")
    assert not is_right(served, today, "Nucleus")


def test_an_id_lasts_through_edits_that_leave_little_of_the_first_wording():
    texts = ["Golgy", "Golgi", "Golgi body", "The Golgi body", "The Golgi body of a cell"]
    today = edited(
        *(choice("*Nucleus", text) for text in texts), choice("Nucleus", "*" + texts[-1])
    )
    assert not identity.is_mended(texts[0], texts[-1])
    assert is_right(choice("*Nucleus", "Golgy"), today, "Golgy")


def test_a_question_that_was_never_reworded_is_stored_as_before():
    assert "option_ids" not in edited(choice("*a", "b"), choice("*b", "a")).model_dump()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Rome", "Paris"),
        ("The rate increases", "The rate decreases"),
        ("It is soluble", "It is not soluble"),
        ("About 10 metres", "About 100 metres"),
        ("x > y always", "x < y always"),
    ],
)
def test_an_option_that_says_something_else_is_another_option(old, new):
    served = choice("*Other", old)
    with pytest.raises(rekeying.Changed):
        rekeying.rekeyed(served, edited(served, choice("Other", f"*{new}")), SEED)


def test_several_right_options_are_followed_each():
    served = choice("*Helium", "Neoon", "Iron", type="multi")
    today = edited(served, choice("*Neon", "Iron", "*Helium", type="multi"))
    assert is_right(served, today, "Helium", "Neoon")
    assert not is_right(served, today, "Helium")


def test_steps_prompts_and_gaps_are_followed_too():
    def matching(*pairs):
        return q.Matching(pairs=[q.Pair(prompt=a, match=b) for a, b in pairs])

    def cloze(*texts):
        return q.Cloze(gaps=[choice(*texts).body])

    for wrong, meant, mended in [
        (("Boil", "Fil it"), ("Fil it", "Boil"), ("Fill it", "Boil")),
        (
            [("Frnace", "Rome"), ("Italy", "Pariss")],
            [("Frnace", "Pariss"), ("Italy", "Rome")],
            [("Italy", "Rome"), ("France", "Paris")],
        ),
        (["*ice", "staem"], ["ice", "*staem"], ["*steam", "ice"]),
    ]:
        if isinstance(wrong, tuple):
            bodies = [q.Ordering(steps=each) for each in (wrong, meant, mended)]
        else:
            make = cloze if isinstance(wrong[0], str) else matching
            bodies = [make(*each) for each in (wrong, meant, mended)]
        served, meant, today = (q.Question(stem="It is [[1]].", body=body) for body in bodies)
        question = rekeying.rekeyed(served, edited(served, today), SEED)
        assert grading.grade(question, SEED, grading.right_response(meant, SEED)).right
        assert not grading.grade(question, SEED, grading.right_response(served, SEED)).right
