"""Writing reviewers' decisions into a plan that is on a school's own form."""

from collections.abc import Iterator, Sequence

from hwpx import HwpxDocument

from lessonplan.engine.record import LessonPlan, Signature
from lessonplan.engine.text import fold
from lessonplan.formats import package
from lessonplan.formats.builtin_form import approval_box, approvers_of, signature_text
from lessonplan.formats.layout import TEXT_WIDTH_MM
from lessonplan.formats.owpml.body import Body
from lessonplan.formats.owpml.drawing import Drawer
from lessonplan.formats.owpml.grid import Cell, Grid
from lessonplan.formats.owpml.heights import fit_rows
from lessonplan.formats.owpml.paragraphs import HP, forget_layout

_BOX_LABELS = ("결재", "결재란", "확인")
_EMPTY = ("", "인", "서명")


def sign(content: bytes, plan: LessonPlan, signatures: Sequence[Signature]) -> bytes:
    """Each goes under its title in the form's 결재란. Those with no such column get a new box.

    So do the plan's own titles that the form lacks.
    """
    if not signatures:
        return content
    document = package.open_document(content)
    body, left = package.body_of(document), []
    lacking = [title for title in approvers_of(plan) if not any(_places(body, title))]
    for signature in signatures:
        if place := next(_places(body, signature.title), None):
            grid, cell = place
            cell.write(signature_text(signature))
            fit_rows(grid, body.styles)
        else:
            left.append(signature)
    if left or lacking:
        _add_box(document, body, lacking, left)
    return package.save(document, title=plan.topic or plan.title, author=plan.teacher)


def _places(body: Body, title: str) -> Iterator[tuple[Grid, Cell]]:
    """The empty cells under that title, in a row that is labelled as the 결재란."""
    for grid in body.grids.values():
        for cell in grid.cells:
            if fold(cell.text) == fold(title) and (below := grid.below(cell)):
                labels = (fold(each.text) for each in grid.across(cell.rows.start))
                if fold(below.text) in _EMPTY and set(labels) & set(_BOX_LABELS):
                    yield grid, below


def _add_box(
    document: HwpxDocument, body: Body, titles: Sequence[str], signatures: Sequence[Signature]
) -> None:
    first = body.sections[0].findall(f"{HP}p")[0]
    box = approval_box(LessonPlan(approvers=", ".join(titles)), signatures)
    (holder,) = Drawer(document, body.styles).paragraphs(box, TEXT_WIDTH_MM)
    first.addprevious(holder)
    # A section's settings belong in its first paragraph.
    controls = ("colPr", "pageNum", "pageHiding", "header", "footer")
    for child in reversed(first.findall(f"{HP}run/*")):
        if child.tag == f"{HP}secPr" or any(child.find(HP + c) is not None for c in controls):
            holder[0].insert(0, child)
    forget_layout(holder)
    forget_layout(first)
    document.parts.headers[0].mark_dirty()
