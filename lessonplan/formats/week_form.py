"""주간학습안내 on the built-in form."""

from lessonplan.engine.week import DAYS, Sheet
from lessonplan.formats.layout import Block, Cell, Text, headed, label

TITLE = "주간학습안내"


def week_blocks(sheet: Sheet) -> list[Block]:
    table = headed({"교시": 9, **dict.fromkeys(sheet.headings, 20)})
    for number, periods in enumerate(sheet.used, 1):
        cells = (
            Cell([Text(each.subject, "label"), Text(each.details, "caption")], min_height=24)
            if each.details
            else Cell([Text(each.subject, "label")], min_height=24)
            for each in periods
        )
        table.add(label(f"{number}교시"), *cells)
    table.add(
        label("준비물"), *(Cell([Text(t, "caption")], min_height=14) for t in sheet.materials)
    )
    table.add(label("가정\n통신"), Cell([Text(sheet.notice)], columns=len(DAYS), min_height=28))
    about = "     ".join(filter(None, (sheet.grade, sheet.dates)))
    return [Text(TITLE, "title"), Text(about, "centred"), table]


def write_week(sheet: Sheet) -> bytes:
    from lessonplan.formats.hwpx_writer import hwpx_of

    return hwpx_of(week_blocks(sheet), title=f"{TITLE} {sheet.dates}", author="")
