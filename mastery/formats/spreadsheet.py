"""A table with a question in each row: CSV, TSV or XLSX."""

import re
from decimal import Decimal
from string import ascii_uppercase

from handrail.files import Column, Numeral, Row, read_table
from handrail.i18n import gettext as _
from mastery.engine import grading, quantities
from mastery.engine import questions as q
from mastery.engine.formulas import PLAIN_NUMBER, show
from mastery.formats.entries import ESSAY, Entry, ParsedBank, choice, slug_of, true_false
from mastery.formats.markdown import read_number, read_pair
from mastery.formats.richtext import from_text

LETTERS = ascii_uppercase[:10]
TYPES = {
    "single": "single singlechoice choice multiplechoice multichoice mc mcq",
    "multi": "multi multiple multipleanswer multipleanswers multipleresponse multiselect ma mr",
    "truefalse": "truefalse trueorfalse tf boolean",
    "short": "short shortanswer shorttext text sa fib fillintheblank",
    "numeric": "numeric numerical number num",
    "matching": "matching match",
    "ordering": "ordering order",
    "essay": "essay",
}
TRUTHS = {"true": True, "t": True, "yes": True, "false": False, "f": False, "no": False}
_ACCOUNTING = re.compile(r"\((.+)\)|(.+)[-−]")
_SYMBOLS = re.compile(r"(?=.*[a-z])(?:[A-Z][a-z]?\d*)+")
COLUMNS = [
    Column("question", "stem", "question text", "prompt", "text", required=True),
    Column(
        "answer",
        "key",
        "correct",
        "correct answer",
        "correct option",
        "right answer",
        "answers",
        required=True,
    ),
    Column("type", "question type", "kind"),
    Column("options", "choices"),
    *(
        Column(
            letter,
            *(f"{word} {mark}" for word in ("option", "choice", "answer") for mark in (letter, n)),
        )
        for n, letter in enumerate(LETTERS, 1)
    ),
    *(
        Column(
            f"wrong {n}",
            f"distractor {n}",
            f"incorrect {n}",
            f"wrong answer {n}",
            f"incorrect answer {n}",
        )
        for n in range(1, 7)
    ),
    *(Column(f"misconception {x}", f"misconception {n}") for n, x in enumerate(LETTERS, 1)),
    *(Column(f"hint {n}") for n in range(1, 4)),
    Column("name", "id", "title"),
    Column("category", "topic"),
    Column("case sensitive", "match case"),
    Column("explanation", "feedback"),
    *map(Column, ("hint", "tolerance", "unit", "dimension", "pool", "concept", "misconception")),
]


def read_spreadsheet(data: bytes, name: str, encoding: str | None = None) -> ParsedBank:
    table = read_table(data, name, COLUMNS, skip_faulty=True, encoding=encoding)
    parsed = ParsedBank("spreadsheet", skipped=list(table.faulty), problems=list(table.skipped))
    if table.others:
        parsed.warn(
            table.name,
            _("These columns were not read: %(names)s.") % {"names": ", ".join(table.others)},
        )
    for row in table.rows:
        with parsed.entry(row.where, row["name"], row["category"]) as entry:
            entry.question = _question(row, entry)
            named = (row[column] for column in row.cells if column.startswith("misconception"))
            parsed.misconceptions |= {slug_of(text): text for text in named if text}
    return parsed


def _question(row: Row, entry: Entry) -> q.Question:
    for column, allowed in (("dimension", q.DIMENSIONS), ("pool", q.POOLS)):
        if row[column].lower() not in ("", *allowed):
            raise ValueError(
                _("Its %(column)s is “%(value)s”. Use one of %(names)s.")
                % {"column": column, "value": row[column], "names": ", ".join(allowed)}
            )
        setattr(entry.tags, column, row[column].lower())
    entry.tags.concept = row["concept"]
    hints = (row[column] for column in ("hint", "hint 1", "hint 2", "hint 3"))
    return q.Question(
        stem=from_text(row["question"]),
        body=_body(row, entry),
        hints=tuple(from_text(hint) for hint in hints if hint),
        misconception=slug_of(row["misconception"]),
        explanation=from_text(row["explanation"]),
    )


def _list(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[|\n]", text) if part.strip()]


def _body(row: Row, entry: Entry) -> q.Body:
    answer = row["answer"]
    offered = {letter: row[letter] for letter in LETTERS if row[letter]}
    offered = offered or dict(zip(ascii_uppercase, _list(row["options"]), strict=False))
    wrong = [row[f"wrong {n}"] for n in range(1, 7) if row[f"wrong {n}"]]
    kind = _type(row, bool(offered or wrong))
    if kind == "essay":
        raise ValueError(_(ESSAY))
    if kind == "matching":
        pairs = (
            re.sub(r"\s*(->|→)\s*", " -> ", text) for text in offered.values() or _list(answer)
        )
        return q.Matching(pairs=tuple(read_pair(from_text(text)) for text in pairs))
    if kind == "ordering":
        order = (
            [offered[key] for key in _keys(answer, offered, entry)] if answer and offered else []
        )
        return q.Ordering(steps=tuple(map(from_text, order or offered.values() or _list(answer))))
    if not answer:
        raise ValueError(_("Its answer is empty."))
    if kind == "truefalse":
        word = offered.get(answer.upper(), answer).lower()
        if word not in TRUTHS:
            raise ValueError(
                _("Its answer, “%(answer)s”, is neither true nor false.") % {"answer": answer}
            )
        return true_false(TRUTHS[word])
    if kind == "numeric":
        return _numeric(row, entry)
    if kind == "short":
        return _short(row, entry)
    if offered:
        keys = _keys(answer, offered, entry)
    else:
        offered = dict(zip(LETTERS, wrong, strict=False)) | {
            text + "\0": text for text in _list(answer)
        }
        keys = [key for key in offered if key.endswith("\0")]
    options = [
        q.Option(
            text=from_text(text),
            right=key in keys,
            misconception=slug_of(row.cells.get(f"misconception {key}", "")),
        )
        for key, text in offered.items()
    ]
    return choice(options, entry, multi=kind == "multi" or len(keys) > 1)


def _type(row: Row, has_options: bool) -> str:
    if word := re.sub(r"[\W_]", "", row["type"].lower()):
        for kind, names in TYPES.items():
            if word in names.split():
                return kind
        raise ValueError(
            _("Its type is “%(type)s”. Use one of %(names)s.")
            % {"type": row["type"], "names": ", ".join(list(TYPES)[:-1])}
        )
    if has_options:
        return "single"
    if row["answer"].lower() in ("true", "false"):
        return "truefalse"
    quantity = quantities.read_quantity(_with_sign(row["answer"].partition("±")[0]))
    is_bare = quantity and quantity[1] in ("", "%", *quantities.CURRENCIES)
    is_number = is_bare and not re.match(r"0\d", row["answer"])
    return "numeric" if is_number or row["tolerance"] or row["unit"] else "short"


def _keys(answer: str, offered: dict[str, str], entry: Entry) -> list[str]:
    """The options that an answer names: by their text, their letters or their numbers."""
    by_text = {grading.fold(text): letter for letter, text in offered.items()}
    by_mark = {letter.lower(): letter for letter in offered}
    by_mark |= {str(ascii_uppercase.index(letter) + 1): letter for letter in offered}
    whole = grading.fold(answer)
    if whole in by_text and by_mark.get(whole, by_text[whole]) != by_text[whole]:
        letter = by_text[whole] if whole.isdigit() else by_mark[whole]
        entry.warn(
            _("“%(answer)s” could be an option's text or its place. It was read as %(letter)s.")
            % {"answer": answer, "letter": letter}
        )
        return [letter]
    for parts in ([whole], map(grading.fold, _list(answer)), re.split(r" ?[,;] ?| ", whole)):
        keys = [by_text.get(part) or by_mark.get(part.rstrip(".)"), "") for part in parts]
        if all(keys):
            return keys
    raise ValueError(
        _("Its answer, “%(answer)s”, is not one of %(names)s or their text.")
        % {"answer": answer, "names": ", ".join(offered)}
    )


def _numeric(row: Row, entry: Entry) -> q.Numeric:
    unit, options = row["unit"], []
    for text in _list(row["answer"]):
        text, _sign, margin = text.partition("±")
        margin = (margin or _unrounded(row["tolerance"]).lstrip("±") or "0").strip()
        if (signed := _with_sign(text)) != text:
            entry.warn(_("“%(text)s” was read as %(number)s.") % {"text": text, "number": signed})
            text = signed
        quantity = quantities.read_quantity(text, quantities.has_decimal_comma(margin))
        if quantity and (quantity[1] or "," not in text):
            unit = unit or quantity[1]
            value = quantities.convert(quantity[0], quantity[1] or unit, unit)
            if value is None:
                raise ValueError(
                    _("Its answer, “%(text)s”, is not in its unit, %(unit)s.")
                    % {"text": text, "unit": unit}
                )
            text = show(value)
        if unit == "%" and margin.endswith("%"):
            entry.warn(
                _("Its tolerance was read as %(margin)s of the key, not as percentage points.")
                % {"margin": margin}
            )
        elif unit and unit != "%":
            margin = margin.removeprefix(unit).removesuffix(unit)
        options.append(read_number(q.Option(text=f"{text} ± {margin}", right=True), entry))
    if isinstance(row["answer"], Numeral) and PLAIN_NUMBER.fullmatch(options[0].value):
        options = [_checked_for_rounding(options[0], row["answer"], entry)]
    return q.Numeric(options=tuple(options), unit=unit)


def _with_sign(text: str) -> str:
    """Spreadsheets may show a negative number as (5) or 5-."""
    found = _ACCOUNTING.fullmatch(text.strip())
    signed = f"-{found[1] or found[2]}" if found else text
    return signed if quantities.read_quantity(signed) else text


def _unrounded(cell: str) -> str:
    """The number that a workbook's cell holds, where it may show fewer digits."""
    if not isinstance(cell, Numeral):
        return cell
    return show(Decimal(str(cell.value)) * 100 ** ("%" in cell)) + "%" * ("%" in cell)


def _checked_for_rounding(key: q.Number, cell: str, entry: Entry) -> q.Number:
    """The key is the number shown, unless rounding has left nothing of it."""
    shown, held = Decimal(key.value), Decimal(_unrounded(cell).removesuffix("%"))
    if abs(held - shown) <= (abs(shown) * key.tolerance / 100 if key.percent else key.tolerance):
        return key
    text = _("Its answer's cell shows %(shown)s but holds %(held)s. The key is %(key)s.")
    entry.warn(text % {"shown": cell, "held": show(held), "key": show(shown or held)})
    return key.model_copy(update={"value": show(shown or held)})


def _short(row: Row, entry: Entry) -> q.Short:
    keys, exact = _list(row["answer"]), row.yes_no("case sensitive")
    if exact is None and (symbol := next(filter(_SYMBOLS.fullmatch, keys), None)):
        text = _(
            "“%(upper)s” will be marked right for “%(key)s”. If case matters, add a column "
            "“case sensitive” and put yes in it."
        )
        entry.warn(text % {"upper": symbol.upper(), "key": symbol})
    options = tuple(q.Option(text=text, right=True) for text in keys)
    return q.Short(options=options, case_sensitive=bool(exact))
