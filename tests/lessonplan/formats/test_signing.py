"""A decision on a school's own form."""

from lessonplan.engine.record import Signature
from lessonplan.formats.signing import sign
from tests.lessonplan.formats import inside
from tests.lessonplan.formats.plans import water
from tests.lessonplan.formats.school_forms import FORMS, build
from tests.lessonplan.reader import unseen

APPROVED = Signature(title="교감", name="시범 교감", decision="승인", date="2026. 5. 11.")
WRITTEN = "승인\n시범 교감\n2026. 5. 11."


def test_it_goes_under_its_title_in_the_forms_own_box():
    box = """
        결 재 | 담임 | 교 감
        ^ | | (인)
        """
    form = build([box, *FORMS["one table"]])
    signed = sign(form, water(), [APPROVED])
    before = inside.texts(form)
    assert inside.texts(signed) == [before[0] | {(1, 2): WRITTEN}, *before[1:]]
    assert unseen([WRITTEN], signed) == []


def test_a_form_with_no_such_column_gets_a_box_at_its_top():
    visitors = """
        참관자 | 교감
        |
        """
    form = build([*FORMS["teacher and students"], visitors])
    signed = sign(form, water(), [APPROVED])
    box, *rest = inside.texts(signed)
    assert (box[0, 1], box[1, 1], rest) == ("교감", WRITTEN, inside.texts(form))
    assert inside.section(signed)[0].find("{*}run/{*}secPr") is not None
    assert unseen([WRITTEN, "과정안"], signed) == []


def test_an_added_box_has_every_title_that_the_plan_lists():
    signed = sign(build(FORMS["one table"]), water(approvers="부장, 교감"), [APPROVED])
    box = inside.texts(signed)[0]
    assert [box[0, 1], box[0, 2], box[1, 1], box[1, 2]] == ["부장", "교감", "", WRITTEN]
