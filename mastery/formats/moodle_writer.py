"""Writing Moodle XML."""

import ast
import base64
import html
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from handrail.files import Problem
from handrail.i18n import gettext as _
from mastery.engine import formulas, markup, presentation
from mastery.engine import questions as q
from mastery.engine.formulas import show
from mastery.formats.entries import Entry, image_type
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

DATASET_SIZE = 20
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_moodle(entries: Sequence[Entry]) -> Export:
    quiz, left_out, category = Element("quiz"), [], ""
    for entry in entries:
        try:
            element = _Moodle(entry).write()
        except ValueError as error:
            left_out.append(Problem(entry.where, str(error)))
            continue
        if entry.category != category:
            category = entry.category
            holder = SubElement(SubElement(quiz, "question", type="category"), "category")
            SubElement(holder, "text").text = f"$course$/top/{category}"
        quiz.append(element)
    indent(quiz)
    notes = "".join(
        f"<!-- Left out: {html.escape(re.sub('-+', '-', str(p)))} -->\n" for p in left_out
    )
    text = f'<?xml version="1.0" encoding="UTF-8"?>\n{notes}{tostring(quiz, "unicode")}\n'
    return Export(_NOT_XML.sub("", text), len(entries) - len(left_out), left_out)


def _add(parent: Element, values: Mapping[str, object]) -> None:
    for tag, value in values.items():
        SubElement(parent, tag).text = str(value)


def _add_text(parent: Element, tag: str, text: str) -> Element:
    element = SubElement(parent, tag)
    _add(element, {"text": text})
    return element


class _Moodle:
    def __init__(self, entry: Entry) -> None:
        self.entry, self.question = entry, entry.question
        self.root = Element("question")

    def write(self) -> Element:
        question, root = self.question, self.root
        _add_text(root, "name", self.entry.name or markup.plain(question.stem)[:60])
        stem = self.rich(root, "questiontext", question.stem)
        self.rich(root, "generalfeedback", question.explanation)
        root.set("type", self.answers(stem))
        for hint in question.hints:
            self.rich(root, "hint", hint)
        tags = SubElement(root, "tags")
        for tag in tags_of(self.entry):
            _add_text(tags, "tag", tag)
        if question.variables:
            self.datasets()
        return root

    def rich(self, parent: Element, tag: str, text: str) -> Element:
        def attach(found: re.Match[str]) -> str:
            data = self.entry.images.get(found[1], b"")
            name = f"{found[1][:16]}.{image_type(data)[6:].removesuffix('+xml')}"
            file = SubElement(element, "file", name=name, path="/", encoding="base64")
            file.text = base64.b64encode(data).decode()
            return f"@@PLUGINFILE@@/{name}"

        element = SubElement(parent, tag, format="html")
        inner = SubElement(element, "text")
        # Markdown would read the stars of a formula as emphasis, so formulas wait outside.
        held = formulas.PLACEHOLDER.findall(text) if self.question.variables else []
        page = as_html(formulas.PLACEHOLDER.sub("\ue000", text) if held else text)
        for formula in map(_moodle_formula, held):
            lone = re.fullmatch(r"\{\w+\}", formula)
            page = page.replace("\ue000", formula if lone else f"{{={formula}}}", 1)
        inner.text = markup.IMAGE.sub(attach, page)
        return element

    def answers(self, stem: Element) -> str:
        """Add them, and return Moodle's name for the type."""
        body, drawn = self.question.body, bool(self.question.variables)
        if drawn and body.type not in ("numeric", "single", "multi"):
            raise ValueError(_("Moodle draws fresh numbers only in numeric and choice questions."))
        match body:
            case q.Choice():
                return self.choice(body)
            case q.Numeric():
                self.numeric(in_moodles_order(body))
                return "calculated" if drawn else "numerical"
            case q.Short():
                _add(self.root, {"usecase": int(body.case_sensitive)})
                for option, weight in zip(body.options, weights(body), strict=True):
                    self.weigh(
                        _add_text(self.root, "answer", typed_text(body, option)), option, weight
                    )
                return "shortanswer"
            case q.Matching():
                rows = [(p.prompt, p.match) for p in body.pairs] + [
                    ("", e.text) for e in body.extras
                ]
                for prompt, match in rows:
                    _add_text(
                        self.rich(self.root, "subquestion", prompt), "answer", markup.plain(match)
                    )
                return "matching"
            case q.Ordering():
                _add(self.root, {"selecttype": "ALL", "gradingtype": "ALL_OR_NOTHING"})
                for place, step in enumerate(body.steps, 1):
                    self.rich(self.root, "answer", step).set("fraction", str(place))
                return "ordering"
            case q.Cloze():
                stem[0].text = q.GAP.sub(
                    lambda n: _embedded(body.gaps[int(n[1]) - 1]), stem[0].text or ""
                )
                return "cloze"

    def weigh(self, answer: Element, option: q.Option | q.Number, weight: str) -> None:
        answer.set("fraction", weight)
        self.rich(answer, "feedback", option.feedback)

    def choice(self, body: q.Choice) -> str:
        if truth_of(body) is not None and not self.question.variables:
            for option in sorted(body.options, key=lambda each: each.text.lower(), reverse=True):
                answer = _add_text(self.root, "answer", option.text.lower())
                self.weigh(answer, option, "100" if option.right else "0")
            return "truefalse"
        _add(
            self.root,
            {
                "single": str(body.type != "multi").lower(),
                "shuffleanswers": str(_shuffles(body)).lower(),
            },
        )
        if body.lettered:
            _add(self.root, {"answernumbering": "ABCD"})
        for option, weight in zip(body.options, weights(body), strict=True):
            answer = self.rich(self.root, "answer", option.text)
            self.weigh(answer, option, weight)
            if self.question.variables:
                _add(answer, {"tolerance": 0, "tolerancetype": 2, **_digits(option.text)})
        return "calculatedmulti" if self.question.variables else "multichoice"

    def numeric(self, body: q.Numeric) -> None:
        for option, weight in zip(body.options, weights(body), strict=True):
            if self.question.variables:
                answer = _add_text(self.root, "answer", _moodle_formula(option.value))
                margin = show(option.tolerance / (100 if option.percent else 1))
                _add(answer, {"tolerance": margin, "tolerancetype": 2 - option.percent, **_FIGURES})
            else:
                answer = _add_text(self.root, "answer", show(formulas.evaluate(option.value, {})))
                _add(answer, {"tolerance": margin_of(option)})
            self.weigh(answer, option, weight)
        if body.unit:
            _add(
                self.root,
                {"unitgradingtype": int(body.unit_required), "unitpenalty": 1, "showunits": 0},
            )
            units = SubElement(self.root, "units")
            for name, count in {body.unit: Decimal(1), **body.other_units}.items():
                _add(SubElement(units, "unit"), {"multiplier": show(count), "unit_name": name})

    def datasets(self) -> None:
        draws = [self.question.draw(str(n)) for n in range(DATASET_SIZE)]
        definitions = SubElement(self.root, "dataset_definitions")
        for variable in self.question.variables:
            values = [draw[variable.name] for draw in draws]
            places = max(len(show(value).partition(".")[2]) for value in values)
            definition = SubElement(definitions, "dataset_definition")
            texts = {"status": "private", "name": variable.name, "distribution": "uniform"}
            texts |= {
                "minimum": show(min(values)),
                "maximum": show(max(values)),
                "decimals": str(places),
            }
            for tag, text in texts.items():
                _add_text(definition, tag, text)
            _add(
                definition,
                {"type": "calculated", "itemcount": len(values), "number_of_items": len(values)},
            )
            items = SubElement(definition, "dataset_items")
            for number, value in enumerate(values, 1):
                _add(SubElement(items, "dataset_item"), {"number": number, "value": show(value)})


_FIGURES = {"correctanswerformat": 2, "correctanswerlength": 4}


def _digits(text: str) -> dict[str, int]:
    """How Moodle is to show an option's numbers: as its own formula rounds them, if it does."""
    found = re.search(r"\{\{(round|sigfig)\(.*, ?(\d+)\)\}\}", text)
    if not found:
        return _FIGURES
    return {"correctanswerformat": 1 + (found[1] == "sigfig"), "correctanswerlength": int(found[2])}


def _shuffles(body: q.Choice) -> bool:
    """Moodle cannot keep one option last, so it then keeps them all in order."""
    return not (body.in_order or presentation.pinned(body))


def _embedded(gap: q.Gap) -> str:
    def answer(option: q.Option | q.Number) -> str:
        if isinstance(option, q.Number):
            text = f"{show(formulas.evaluate(option.value, {}))}:{margin_of(option)}"
        else:
            text = (
                typed_text(gap, option) if isinstance(gap, q.Short) else markup.plain(option.text)
            )
        feedback = f"#{_in_gap(markup.plain(option.feedback))}" if option.feedback else ""
        return ("=" if option.right else "%0%") + _in_gap(text) + feedback

    kind, after = (
        "MULTICHOICE_S" if isinstance(gap, q.Choice) and _shuffles(gap) else "MULTICHOICE",
        "",
    )
    if isinstance(gap, q.Short):
        kind = "SHORTANSWER_C" if gap.case_sensitive else "SHORTANSWER"
    elif isinstance(gap, q.Numeric):
        if gap.unit_required:
            raise ValueError(_("A gap in Moodle cannot require a unit."))
        kind, after, gap = "NUMERICAL", f" {html.escape(gap.unit)}".rstrip(), in_moodles_order(gap)
    return f"{{1:{kind}:{'~'.join(map(answer, gap.options))}}}{after}"


def _in_gap(text: str) -> str:
    r"""Moodle undoes only \} and \# and HTML's entities, so the other signs go as entities."""
    text = re.sub(r"[&<>~]|\\(?!\*)", lambda sign: f"&#{ord(sign[0])};", text)
    return re.sub(r"\}|(?<!&)#", r"\\\g<0>", text)


class _ToMoodle(ast.NodeTransformer):
    """Moodle has no power sign and no functions in degrees, and writes a variable as {a}."""

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Name("pi()" if node.id == "pi" else f"{{{node.id}}}")

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.Mod):  # PHP's % drops fractions, and differs below zero.
            times = _call("floor", ast.BinOp(node.left, ast.Div(), node.right))
            return ast.BinOp(node.left, ast.Sub(), ast.BinOp(node.right, ast.Mult(), times))
        return _call("pow", node.left, node.right) if isinstance(node.op, ast.Pow) else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name, arguments = ast.unparse(node.func), [self.visit(each) for each in node.args]
        if name in ("sind", "cosd", "tand"):
            return _call(name[:-1], _call("deg2rad", *arguments))
        if name in ("fact", "perm", "comb"):
            raise ValueError(_("Moodle's formulas have no %(name)s().") % {"name": name})
        if name == "sigfig":
            value, figures = map(ast.unparse, arguments)
            places = f"{figures} - 1 - floor(log10(max(abs({value}), 1e-300)))"
            return _call("round", arguments[0], ast.Name(places))
        if name == "hypot":
            squares = " + ".join(f"pow({ast.unparse(each)}, 2)" for each in arguments)
            return _call("sqrt", ast.Name(squares))
        return _call({"rad": "deg2rad", "deg": "rad2deg"}.get(name, name), *arguments)


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name), list(arguments), [])


def _moodle_formula(formula: str) -> str:
    return ast.unparse(_ToMoodle().visit(formulas.parse(formula)))
