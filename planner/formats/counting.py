"""Rules that ask for some of a list, as "two of A, B and C" does."""

from collections.abc import Sequence

from handrail.i18n import gettext as _
from planner.engine.rules import (
    AnyOf,
    AtLeast,
    CourseCount,
    Prerequisite,
    Rule,
    join,
    leaves,
)
from planner.formats.unreadable import Ambiguous, Unreadable


def some_of(count: int, parts: Sequence[Rule]) -> Rule:
    """A pattern among the parts may supply several of the courses."""
    if count == 1:
        return join(AnyOf, parts)
    if count > 0 and any(isinstance(part, CourseCount) for part in parts):
        return CourseCount(count, names_in(parts))
    if not 0 < count <= len(set(parts)):
        sentence = _("It asks for %(count)s of a list of %(other_count)s: correct the number")
        raise Ambiguous(sentence % {"count": count, "other_count": len(set(parts))})
    return AtLeast(count, tuple(dict.fromkeys(parts)))


def names_in(parts: Sequence[Rule]) -> tuple[str, ...]:
    names: list[str] = []
    for leaf in (leaf for part in parts for leaf in leaves(part)):
        if isinstance(leaf, Prerequisite):
            names.append(leaf.code)
        elif isinstance(leaf, CourseCount) and leaf.amount == 1:
            names += leaf.among
        else:
            raise Unreadable(_("Its list holds more than codes and patterns"))
    return tuple(names)
