"""A box's lists, tables and pictures as HTML, which the page shows until the box is typed in."""

from collections.abc import Iterable

from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from lessonplan.engine.blocks import Block, Item, Paragraph, Picture, Table


def as_html(blocks: Iterable[Block], document_id: int) -> SafeString:
    return format_html_join("", "{}", ([_block(block, document_id)] for block in blocks))


def _block(block: Block, document_id: int) -> SafeString:
    match block:
        case Paragraph(text):
            return format_html("<p>{}</p>", text or " ")
        case Item(marker, text, depth):
            item = '<p class="item depth-{}"><span>{} </span><span>{}</span></p>'
            return format_html(item, depth, marker, text)
        case Picture(key, caption):
            source = reverse("lessonplan_picture", args=[document_id, key])
            figure = '<figure><img src="{}" alt="{}"><figcaption>{}</figcaption></figure>'
            return format_html(figure, source, caption or _("Picture"), caption)
        case Table(rows, headed):
            cells = (
                format_html_join(
                    "", "<th>{}</th>" if headed and not at else "<td>{}</td>", zip(row)
                )
                for at, row in enumerate(rows)
            )
            return format_html("<table>{}</table>", format_html_join("", "<tr>{}</tr>", zip(cells)))
