"""A practice question, its feedback and its hints, as text for an agent."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.actions import untrusted
from mastery.engine.practice import Practice
from mastery.engine.presentation import Variant, VariantGap
from mastery.engine.questions import Dimension
from mastery.models import Serving
from mastery.replies import feedback
from mastery.services.context import RecordContext
from mastery.services.syllabus import Belief

HOW_TO_ANSWER = {
    "single": gettext_lazy("one option id"),
    "truefalse": gettext_lazy("one option id"),
    "multi": gettext_lazy("the id of every option that applies"),
    "short": gettext_lazy("the text"),
    "numeric": gettext_lazy("the number, with its unit if it has one"),
    "matching": gettext_lazy("an option id for each prompt, in order"),
    "ordering": gettext_lazy("every option id, in order"),
    "cloze": gettext_lazy("an option id or the text for each gap, in order"),
}


class Asked(Variant):
    question: int
    dimension: Dimension
    attempts_left: int


def question_text(context: RecordContext, practice: Practice, row: Serving) -> tuple[str, Asked]:
    shown, left = row.shown, practice.tries_left
    about = [context.dimension_of(practice), _("attempts left: %(count)d") % {"count": left}]
    lines = [
        _("Question %(number)d (%(about)s).")
        % {"number": practice.serving, "about": "; ".join(filter(None, about))},
        untrusted(shown.stem),
        *(
            _("Prompt %(number)d: %(text)s") % {"number": n, "text": untrusted(text)}
            for n, text in enumerate(shown.prompts, 1)
        ),
        *_choices(shown),
        *(
            line
            for n, gap in enumerate(shown.gaps, 1)
            for line in [_("Gap %(number)d") % {"number": n} + ":", *_choices(gap)]
        ),
        _("The answer is a list holding %(what)s.") % {"what": HOW_TO_ANSWER[shown.type]},
    ]
    data = Asked(
        **dict(shown), question=practice.serving, dimension=practice.dimension, attempts_left=left
    )
    return "\n".join(lines), data


def _choices(part: Variant | VariantGap) -> list[str]:
    unit = [_("Unit: %(unit)s") % {"unit": part.unit}] if part.unit else []
    options = ((o.id, f"{o.letter}. {o.text}" if o.letter else o.text) for o in part.options)
    return [*(f"- {option}: {untrusted(text)}" for option, text in options), *unit]


def feedback_text(said: feedback.Feedback) -> str:
    comment = [untrusted(each) for each in (said.comment, said.explanation) if each]
    if said.correct:
        return " ".join([_("Right."), *comment])
    lines = [_("Not right. Attempts left: %(count)d.") % {"count": said.attempts_left}, *comment]
    if belief := said.filed_under:
        lines.append(belief_text(belief))
        if said.paragraph:
            shown = f"#{belief.anchor} {untrusted(said.paragraph)}"
            lines.append(_("The page shows what repairs it: %(passage)s") % {"passage": shown})
    return "\n".join(lines)


def belief_text(belief: Belief) -> str:
    name = f"{belief.name} ({belief.id})."
    return name if belief.is_topic else _("Misconception: %(name)s") % {"name": name}


def hint_text(hint: feedback.Hint) -> str:
    text = _("Hint %(number)d of %(total)d: %(text)s")
    text %= {"number": hint.rung, "total": feedback.RUNGS, "text": untrusted(hint.text)}
    return text + " " + _("See #%(anchor)s.") % {"anchor": hint.anchor} if hint.anchor else text
