"""A plan on the built-in form, as HWPX."""

from hwpx import HwpxDocument
from lxml import etree

from lessonplan.engine.record import LessonPlan
from lessonplan.formats import package
from lessonplan.formats.layout import MARGIN_MM, PAGE_MM, SHADING, Role, Table, Text, blocks_of
from lessonplan.formats.owpml.grid import Grid
from lessonplan.formats.owpml.heights import ease_page_breaks, fit_rows
from lessonplan.formats.owpml.paragraphs import HP, StyleIds, forget_layout, new_paragraphs
from lessonplan.formats.owpml.styles import Styles

_TEXT_WIDTH = round((PAGE_MM[0] - 2 * MARGIN_MM) * 7200 / 25.4)
_ROW_HEIGHT = 2000
_PADDING = {"left": "400", "right": "400", "top": "400", "bottom": "400"}


def write_hwpx(plan: LessonPlan) -> bytes:
    writer = _Writer()
    for block in blocks_of(plan):
        if isinstance(block, Text):
            writer.add_text(block)
        else:
            writer.add_table(block)
    writer.open_with_page_settings()
    return package.save(writer.document, title=plan.topic or plan.title, author=plan.teacher)


class _Writer:
    def __init__(self) -> None:
        self.document = HwpxDocument.new()
        self.document.page.setup(
            paper_size="A4",
            margins_mm={"left": MARGIN_MM, "right": MARGIN_MM, "top": 10, "bottom": 10},
            header_margin_mm=8,
            footer_margin_mm=10,
        )
        self.section = package.sections_of(self.document)[0]
        self.role_styles: dict[Role, StyleIds] = {
            "title": self._style("CENTER", 17, bold=True, after=700),
            "heading": self._style("LEFT", 11, bold=True, before=900, after=300),
            "label": self._style("CENTER", 9.5, bold=True),
            "centred": self._style("CENTER", 9.5),
            "prose": self._style("LEFT", 9.5),
        }
        styles = self.document.styles
        self.plain = styles.ensure_border_fill(border_color="#555555")
        self.shaded = styles.ensure_border_fill(border_color="#555555", fill_color=SHADING)
        self.styles = Styles(package.header_of(self.document))

    def _style(
        self, align: str, size: float, *, bold: bool = False, before: int = 0, after: int = 0
    ) -> StyleIds:
        shape = self.document.parts.headers[0].ensure_paragraph_format(
            base_para_pr_id=0,
            alignment=align,
            line_spacing_percent=140,
            margins={"prev": before, "next": after},
            break_setting={"keep_with_next": before > 0},
        )
        return StyleIds(
            shape, self.document.styles.ensure_run(bold=bold, size=size, font="함초롬돋움")
        )

    def add_text(self, text: Text) -> None:
        self.section.extend(new_paragraphs(text.text, self.role_styles[text.role]))
        if text.new_page:
            self.section[-1].set("pageBreak", "1")

    def add_table(self, table: Table) -> None:
        made = self.document.add_table(
            table.height,
            len(table.widths),
            width=_TEXT_WIDTH,
            height=table.height * _ROW_HEIGHT,
            border_fill_id_ref=self.plain,
            para_pr_id_ref=self.role_styles["prose"].paragraph,
        )
        made.set_column_widths(table.widths)
        made.element.findall(f"{HP}inMargin")[0].attrib.update(_PADDING)
        grid = Grid(made.element)
        for cell in grid.cells:
            if (text := table.cells.get((cell.rows.start, cell.columns.start))) is None:
                continue
            cell.write(text.text, self.role_styles[text.role])
            if text.role == "label":
                cell.element.set("borderFillIDRef", self.shaded)
            if table.headed and cell.rows.start:
                cell.set("subList", "vertAlign", "TOP")
            row, column = cell.rows.start, cell.columns.start
            grid.merge(range(row, row + text.rows), range(column, column + text.columns))
        grid.let_cross_pages()
        if table.headed:
            grid.repeat_header(range(1))
        fit_rows(ease_page_breaks(Grid(made.element), self.styles), self.styles)

    def open_with_page_settings(self) -> None:
        """Move the page settings from the empty first paragraph to the title; number pages."""
        empty, title = self.section[:2]
        settings = empty[0]
        title.insert(0, settings)
        self.section.remove(empty)
        forget_layout(title)
        # As Hancom Office writes it. The library's own page number breaks some readers.
        control = etree.SubElement(settings, f"{HP}ctrl")
        etree.SubElement(
            control, f"{HP}pageNum", pos="BOTTOM_CENTER", formatType="DIGIT", sideChar="-"
        )
