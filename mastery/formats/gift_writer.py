"""Writing GIFT."""

import re
from collections.abc import Callable, Iterator, Sequence

from handrail.files import Problem
from handrail.i18n import gettext as _
from mastery.engine import formulas, markup
from mastery.engine import questions as q
from mastery.engine.formulas import show
from mastery.formats.entries import Entry
from mastery.formats.writing import (
    Export,
    as_html,
    in_moodles_order,
    margin_of,
    tags_of,
    truth_of,
    typed_text,
    weights,
)


def write_gift(entries: Sequence[Entry]) -> Export:
    blocks, left_out, category = [], [], ""
    for entry in entries:
        try:
            block = _gift(entry)
        except ValueError as error:
            advice = _("Export it as Moodle XML.")
            left_out.append(Problem(entry.where, f"{error} {advice}"))
            continue
        if entry.category != category:
            category = entry.category
            blocks.append(f"$CATEGORY: {' '.join(category.split())}")
        blocks.append(block)
    notes = [f"// Left out: {' '.join(str(problem).split())}" for problem in left_out]
    return Export("\n\n".join([*notes, *blocks]) + "\n", len(entries) - len(left_out), left_out)


def _escape(text: str) -> str:
    return re.sub(r"[\\:#={}~]", r"\\\g<0>", text).replace("\n", r"\n")


def _gift(entry: Entry) -> str:

    def rich(text: str) -> str:
        page = entry.embed_images(as_html(text))
        return _escape(re.sub("^%", "&#37;", page))

    question = entry.question
    answers = [*_gift_answers(question, rich)]
    answers += [f"####{rich(question.explanation)}"] * bool(question.explanation)
    tags = " ".join(f"[tag:{' '.join(tag.split())}]" for tag in tags_of(entry))
    title = f"::{_escape(entry.name)}::" if entry.name else ""
    inside = "".join(f"\n\t{answer}" for answer in answers)
    return f"// {tags}\n" * bool(tags) + f"{title}[html]{rich(question.stem)}{{{inside}\n}}"


def _gift_answers(question: q.Question, rich: Callable[[str], str]) -> Iterator[str]:
    body = question.body
    if question.variables or isinstance(body, q.Ordering | q.Cloze):
        raise ValueError(_("GIFT has no templates, orderings or questions with gaps."))
    if isinstance(body, q.Matching):
        yield from (f"={rich(p.prompt)} -> {_escape(markup.plain(p.match))}" for p in body.pairs)
        yield from (f"= -> {_escape(markup.plain(extra.text))}" for extra in body.extras)
        return
    if isinstance(body, q.Choice) and (truth := truth_of(body)) is not None:
        wrong_first = sorted(body.options, key=lambda option: option.right)
        yield str(truth).upper() + "".join(f"#{rich(o.feedback)}" for o in wrong_first).rstrip("#")
        return
    if isinstance(body, q.Numeric):
        if body.unit:
            raise ValueError(_("GIFT has no units."))
        body = in_moodles_order(body)
        yield "#"
    if isinstance(body, q.Choice) and body.lettered:
        raise ValueError(_("GIFT cannot keep options in order, and these refer to each other."))
    if isinstance(body, q.Short) and (
        body.case_sensitive or any("->" in o.text for o in body.options)
    ):
        raise ValueError(_("GIFT's typed answers ignore case, and cannot hold “->”."))
    options: Sequence[q.Option | q.Number] = body.options
    for option, weight in zip(options, weights(body), strict=True):
        if isinstance(option, q.Number):
            line = f"=%{weight}%{show(formulas.evaluate(option.value, {}))}:{margin_of(option)}"
        elif isinstance(body, q.Short):
            line = f"=%{weight}%{_escape(typed_text(body, option))}"
        else:
            mark = f"~%{weight}%" if body.type == "multi" else "=" if option.right else "~"
            line = mark + rich(option.text)
        yield line + f"#{rich(option.feedback)}" * bool(option.feedback)
