"""What a names-by-days sheet says of its people beside their shifts, such as their pay."""

import re

from handrail.files import Column, Problem, Sheet, UnusableFile
from handrail.i18n import gettext as _
from rota.formats.grid_sheet import GridSheet
from rota.formats.staff import StaffImport, name_key, staff_in
from rota.formats.staff_sheet import COLUMNS, CONTRACT

LASTING = {"email", "hourly pay", "leave allowance", "days a week", "date of birth", "start date"}
MAY_BE_A_TOTAL = re.compile(r"(?i)(pay|wage|allowance|working days)( ?\(.*\))?")


def read_details(grid: GridSheet) -> tuple[StaffImport, list[str]]:
    """With the headings that it read. Beside shifts, Pay or Hours may be a total, so is not."""
    columns = [
        Column("contract hours", "contracted hours", CONTRACT[-1]),
        *(each for each in COLUMNS if each.name in LASTING),
    ]
    headings = []
    for column in columns:
        found = (h for h in grid.unused if column.is_headed(h) and not MAY_BE_A_TOTAL.fullmatch(h))
        headings += [*found][:1]
    rows: dict[str, tuple[int, tuple[str, ...]]] = {}
    for row in grid.rows:
        if any(cells := [row.others.get(heading, "") for heading in headings]):
            rows.setdefault(name_key(row.name), (row.line, (row.name, *cells)))
    if not rows:
        return StaffImport(), headings
    sheet = Sheet(grid.name, ((0, ("name", *headings)), *rows.values()))
    fault = _("Its shifts are kept, and its other details are not. %(reason)s")
    try:
        return staff_in([sheet], left_out=fault), headings
    except UnusableFile as error:  # Such as a formula's error, which must not hold up the shifts.
        return StaffImport(problems=[Problem(grid.name, str(error))]), []
