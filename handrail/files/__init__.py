"""Files as people really save them. Plain Python: a `formats` package may import this.

Everything works on bytes, so an upload and a path are read alike:

    table = read_table(read_bytes(path), path.name, [
        Column("name", "employee", "full name", required=True),
        Column("hours", "weekly hours"),
    ])
    for row in table.rows:
        try:
            people.append(Person(row["name"], row.number("hours")))
        except BadValue as error:
            problems.append(Problem(row.where, str(error)))

| To | Use |
|---|---|
| Read a path, within a size limit | `read_bytes` |
| Turn bytes into text, and text into JSON | `decode`, `detect_encoding`, `parse_json` |
| Read CSV, TSV or XLSX by column names | `read_table`, `Column`, `Row` |
| Read the cells of a file that is not one table | `read_sheets`, `has_table`, `find_table` |
| Read one typed value | `parse_number`, `parse_date`, `parse_yes_no`, `split_list` |
| Write a spreadsheet | `write_csv`, `write_xlsx` |
| Read a zip | `is_zip`, `read_zip` |

A file that cannot be used raises `UnusableFile`, and a value that cannot raises `BadValue`. Both
messages are sentences for the user.
"""

from handrail.files.archives import is_zip, read_zip
from handrail.files.problems import BadValue, Problem, TooCostly, UnusableFile
from handrail.files.sheets import Sheet, read_sheets
from handrail.files.tables import Column, Row, Table, find_table, has_table, read_table
from handrail.files.text import (
    ENCODINGS,
    MAX_BYTES,
    decode,
    detect_encoding,
    parse_json,
    read_bytes,
)
from handrail.files.values import (
    Numeral,
    is_blank,
    parse_date,
    parse_number,
    parse_yes_no,
    plain,
    split_list,
)
from handrail.files.writing import CSV_TYPE, XLSX_TYPE, write_csv, write_xlsx
