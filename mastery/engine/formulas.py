"""The arithmetic that templates are written in. It is walked as a tree, never run as Python."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP, Context, Decimal

from handrail.i18n import gettext as _

MAX_LENGTH = 500
_OPERATORS: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FROM_MATH = (
    "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh "
    "sqrt exp expm1 log log1p log10 hypot floor ceil fmod"
)


def _round(value: float, places: float = 0) -> float:
    """A half goes away from zero, as at school. Float noise is dropped first, so 2.675 is 2.68."""
    shifted = Decimal(f"{value:.15g}").scaleb(int(places))
    return float(shifted.to_integral_value(ROUND_HALF_UP).scaleb(-int(places)))


def _sigfig(value: float, figures: float) -> float:
    return float(Context(int(figures), ROUND_HALF_UP).create_decimal(f"{value:.15g}"))


def _factorial(number: float) -> float:
    return math.gamma(int(number) + 1)


FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in _FROM_MATH.split()},
    "sind": lambda degrees: math.sin(math.radians(degrees)),
    "cosd": lambda degrees: math.cos(math.radians(degrees)),
    "tand": lambda degrees: math.tan(math.radians(degrees)),
    "rad": math.radians,
    "deg": math.degrees,
    "deg2rad": math.radians,
    "rad2deg": math.degrees,
    "pi": lambda: math.pi,
    "pow": math.pow,
    "abs": abs,
    "min": min,
    "max": max,
    "round": _round,
    "sigfig": _sigfig,
    "fact": _factorial,
    "perm": lambda n, k: _factorial(n) / _factorial(n - k),
    "comb": lambda n, k: _factorial(n) / _factorial(n - k) / _factorial(k),
}
PLAIN_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?")
PLACEHOLDER = re.compile(r"\{\{([^{}]+)\}\}")


class BadFormula(ValueError):
    """The message says what is wrong with it."""


def evaluate(formula: str, values: Mapping[str, Decimal]) -> Decimal:
    """A plain number comes back exactly; anything else to 12 digits, which drops float noise."""
    formula = formula.strip().replace("−", "-")
    if PLAIN_NUMBER.fullmatch(formula):
        return Decimal(formula)
    try:
        result = _value(parse(formula), values)
    except BadFormula:
        raise
    except (SyntaxError, TypeError, RecursionError):
        raise _unreadable(formula) from None
    except (ArithmeticError, ValueError):
        result = math.nan
    if not math.isfinite(result):
        raise BadFormula(_("“%(formula)s” has no finite value.") % {"formula": formula})
    return Decimal(f"{result + 0.0:.12g}")


def parse(formula: str) -> ast.expr:
    if len(formula) > MAX_LENGTH:
        raise BadFormula(_("A formula has at most %(limit)s characters.") % {"limit": MAX_LENGTH})
    try:
        return ast.parse(formula.strip().replace("−", "-").replace("^", "**"), mode="eval").body
    except (SyntaxError, ValueError, RecursionError):
        raise _unreadable(formula) from None


def _unreadable(formula: str) -> BadFormula:
    return BadFormula(
        _("“%(formula)s” is not a number or a formula such as 2*a/b.") % {"formula": formula}
    )


def _value(node: ast.expr, values: Mapping[str, Decimal]) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.Name(id=name) if name in values:
            return float(values[name])
        case ast.Name(id="pi"):
            return math.pi
        case ast.Name(id=name):
            raise BadFormula(
                _("“%(name)s” is neither a number nor one of the question's variables.")
                % {"name": name}
            )
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(left, values), _value(right, values))
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(operand, values))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in FUNCTIONS:
            return float(FUNCTIONS[name](*(_value(each, values) for each in arguments)))
    raise SyntaxError


def show(number: Decimal) -> str:
    """Without an exponent or trailing zeros, unless it is very large or small."""
    if number and not -9 < number.adjusted() < 15:
        return f"{number.normalize():e}"
    return f"{number.normalize():f}"


def fill(text: str, values: Mapping[str, Decimal]) -> str:
    """Replace each {{formula}} with its value. With no variables, braces are only text."""
    if not values:
        return text
    return PLACEHOLDER.sub(lambda found: show(evaluate(found[1], values)), text)
