"""Looking inside a file's parts and tables."""

from io import BytesIO
from zipfile import ZipFile

from lxml import etree

from lessonplan.formats.forms.importing import read_plans


def parts(content):
    with ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repacked(content, changes):
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, data in (parts(content) | changes).items():
            archive.writestr(name, data)
    return packed.getvalue()


def section(content):
    return etree.fromstring(parts(content)["Contents/section0.xml"])


def text(cell):
    paragraphs = cell.iterfind("{*}subList/{*}p")
    return "\n".join("".join(p.itertext("{*}t", "{*}tab")) for p in paragraphs).strip()


def tables(content):
    """Each table's cells by (row, column). Fails unless they tile it exactly, as Hancom needs."""
    found = []
    for table in section(content).iter("{*}tbl"):
        cells, covered = {}, []
        for row, line in enumerate(table.iterfind("{*}tr")):
            for cell in line:
                at, span = cell.find("{*}cellAddr").attrib, cell.find("{*}cellSpan").attrib
                assert int(at["rowAddr"]) == row
                column = int(at["colAddr"])
                cells[row, column] = cell
                rows, columns = range(int(span["rowSpan"])), range(int(span["colSpan"]))
                covered += [(row + r, column + c) for r in rows for c in columns]
        rows, columns = range(int(table.get("rowCnt"))), range(int(table.get("colCnt")))
        assert sorted(covered) == [(r, c) for r in rows for c in columns]
        found.append(cells)
    return found


def texts(content):
    return [{at: text(cell) for at, cell in table.items()} for table in tables(content)]


def row_span(cell):
    return int(cell.find("{*}cellSpan").get("rowSpan"))


def plans(content):
    """The plans that our own importer finds."""
    return [lesson.plan for lesson in read_plans(content)]
