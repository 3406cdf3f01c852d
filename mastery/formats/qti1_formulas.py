"""The formula questions of Canvas, Blackboard and D2L, as templates."""

import ast
import re
from decimal import Decimal
from xml.etree.ElementTree import Element

from handrail.i18n import gettext as _
from mastery.engine import formulas
from mastery.engine.formulas import BadFormula
from mastery.engine.questions import Number, Numeric, Question, Variable
from mastery.formats.entries import Entry, decimal
from mastery.formats.xmltree import words

_RENAMED = {
    "ln": "log",
    "e": "exp",
    "deg_to_rad": "rad",
    "rad_to_deg": "deg",
    "factorial": "fact",
}
_RECIPROCALS = {"sec": "cos", "csc": "sin", "cosec": "sin", "cot": "tan", "cotan": "tan"}


def calculated(stem: str, source: Element, entry: Entry) -> Question:
    """Canvas and Blackboard serve only the sets of values that they list, each with its answer."""
    sets = source.findall("var_sets/var_set")
    rows = [{v.get("name", ""): Decimal(words(v)) for v in each.iter("var")} for each in sets]
    variables = [_variable(each, rows) for each in source.findall("vars/var")]
    for variable in variables:
        stem = stem.replace(f"[{variable.name}]", "{{" + variable.name + "}}")
    answers = [decimal(words(each, "answer"), entry) for each in sets]
    try:
        value = _canvas_formula(source, {variable.name for variable in variables})
        agrees = [formulas.evaluate(value, row) for row in rows] == answers
    except BadFormula:
        if not rows:
            raise
        agrees = False
    if not agrees:
        value = "listed_answer"
        variables.append(Variable(name=value, among=tuple(answers), paired=True))
        entry.warn(_("Its keys are the answers that the file lists, in place of its formula."))
    margin = words(source, "answer_tolerance") or "0"
    in_percent = source.find("answer_tolerance[@type='percent']") is not None
    number = Number(
        value=value,
        tolerance=decimal(margin.removesuffix("%"), entry),
        percent=in_percent or margin.endswith("%"),
    )
    unit = words(source, "unit_value")
    required = bool(unit) and words(source, "unit_required") == "true"
    body = Numeric(options=(number,), unit=unit, unit_required=required)
    return Question(stem=stem, body=body, variables=tuple(variables))


def arithmetic(stem: str, item: Element, entry: Entry) -> Question:
    """D2L's Arithmetic and Significant Figures questions."""
    variables = [
        Variable(
            name=each.get("name", ""),
            low=Decimal(words(each, "minvalue")),
            high=Decimal(words(each, "maxvalue")),
            step=Decimal(words(each, "step") or 0) or _step(words(each, "decimalplaces")),
        )
        for each in item.iter("variable")
    ]
    for variable in variables:
        stem = stem.replace("{" + variable.name + "}", "{{" + variable.name + "}}")
    rule = item.findall(".//respcond_extension")[0]
    formula = re.sub(r"[{}]", "", words(rule, "formula"))
    value = _translate([formula], {variable.name for variable in variables})
    if digits := words(rule, "precision"):
        in_places = rule.find("precision[@type='decimalplaces']") is not None
        value = f"{'round' if in_places else 'sigfig'}({value}, {int(digits)})"
    number = Number(
        value=value,
        tolerance=decimal(words(rule, "tolerance") or "0", entry),
        percent=rule.find("tolerance[@type='percent']") is not None,
    )
    unit = words(rule, "units")
    worth = any(Decimal(each.get("worth") or 0) for each in rule.iter("units"))
    body = Numeric(options=(number,), unit=unit, unit_required=bool(unit) and worth)
    return Question(stem=stem, body=body, variables=tuple(variables))


def _variable(source: Element, rows: list[dict[str, Decimal]]) -> Variable:
    name = source.get("name", "")
    if rows:
        return Variable(name=name, among=tuple(row[name] for row in rows), paired=True)
    low, high = (Decimal(words(source, end)) for end in ("min", "max"))
    return Variable(name=name, low=low, high=high, step=_step(source.get("scale", "")))


def _step(places: str) -> Decimal:
    return Decimal(1).scaleb(-int(places or 0))


def _canvas_formula(source: Element, variables: set[str]) -> str:
    steps = source.find("formulas")
    if steps is None or not len(steps):
        raise BadFormula(_("It lists no answers, and no formula that can be read."))
    value = _translate([words(step) for step in steps], variables)
    return f"round({value}, {steps.get('decimal_places') or 0})"


def _translate(steps: list[str], variables: set[str]) -> str:
    """One formula of ours, from steps such as "r = d/2" and "pi*r^2"."""
    known = {} if "e" in variables else {"e": "exp(1)"}
    for step in steps:
        name, _equals, formula = step.rpartition("=")
        value = ast.unparse(_Dialect(known).visit(formulas.parse(formula))).replace(" ** ", "^")
        known[name.strip()] = value
    return value


class _Dialect(ast.NodeTransformer):
    """In Canvas and D2L, `log` is to base 10 and `ln` is the natural logarithm."""

    def __init__(self, known: dict[str, str]) -> None:
        self.known = known

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return formulas.parse(self.known[node.id]) if node.id in self.known else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name, arguments = ast.unparse(node.func).lower(), [self.visit(each) for each in node.args]
        if name in _RECIPROCALS:
            inverse = ast.Call(ast.Name(_RECIPROCALS[name]), arguments, [])
            return ast.BinOp(ast.Constant(1), ast.Div(), inverse)
        if name == "e":
            arguments = arguments or [ast.Constant(1)]
        name = "log10" if name == "log" and len(arguments) == 1 else _RENAMED.get(name, name)
        return ast.Call(ast.Name(name), arguments, [])
