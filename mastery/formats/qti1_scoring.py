"""Which answers a QTI 1.2 item marks as right. Canvas, D2L and Blackboard each say it their way."""

from collections.abc import Iterator
from decimal import Decimal
from xml.etree.ElementTree import Element

from handrail.i18n import gettext as _
from mastery.engine.formulas import PLAIN_NUMBER
from mastery.formats.entries import PART_CREDIT, Entry
from mastery.formats.xmltree import words

TEXT_TESTS = ("varequal", "varsubstring", "varsubset")


def ident(response: Element) -> str:
    return response.get("ident") or response.get("respident", "")


def affirmed(element: Element) -> Iterator[Element]:
    """The tests that must hold. One inside <not> names a wrong answer."""
    for child in element:
        if child.tag != "not":
            yield child
            yield from affirmed(child)


class Scoring:
    def __init__(self, item: Element, responses: list[Element], entry: Entry) -> None:
        self.responses, self.entry = responses, entry
        self.conditions = list(item.iter("respcondition"))

    def names(self, response: Element) -> set[str]:
        """D2L's tests name the box or the step inside a response, and others' the response."""
        return {ident(response), *map(ident, response.iter("response_label"))}

    def tests(self, condition: Element, response: Element) -> list[Element]:
        """Without Blackboard's empty tests, and D2L's tests of its own running totals."""
        names = self.names(response)
        return [
            test
            for test in affirmed(condition)
            if test.tag.startswith("var")
            and test.tag != "var_extension"
            and words(test)
            and not test.get("respident", "").startswith("D2L_")
            and (len(self.responses) == 1 or test.get("respident") in names)
        ]

    def right(self, response: Element) -> list[Element]:
        """The conditions that earn marks; where one answer is given, those that earn the most."""
        rules = [(each, _marks(each)) for each in self.conditions if self.tests(each, response)]
        earning = [(condition, marks) for condition, marks in rules if marks > 0]
        if response.get("rcardinality") in ("Multiple", "Ordered"):
            return [condition for condition, _marks in earning]
        best = max((marks for _condition, marks in earning), default=0)
        if any(marks < best for _condition, marks in earning):
            self.entry.warn(_(PART_CREDIT))
        return [condition for condition, marks in earning if marks == best]

    def right_tests(self, response: Element) -> list[Element]:
        tests = (test for each in self.right(response) for test in self.tests(each, response))
        return [test for test in tests if test.tag in TEXT_TESTS]

    def keys(self, response: Element) -> list[str]:
        return [words(test) for test in self.right_tests(response)]

    def feedback_names(self, label: Element) -> list[str]:
        """What is shown on picking this option, and on no other grounds."""
        return [
            link.get("linkrefid", "")
            for condition in self.conditions
            if [words(t) for t in affirmed(condition) if t.tag == "varequal"] == [ident(label)]
            for link in condition.iter("displayfeedback")
        ]


def _marks(condition: Element) -> Decimal:
    changes = condition.findall("setvar")
    if not changes:
        # Blackboard marks typed and matched answers only by the feedback that they get.
        links = (link.get("linkrefid") for link in condition.iter("displayfeedback"))
        return Decimal("Infinity" if "correct" in links else 0)
    return max(map(_change, changes))


def _change(change: Element) -> Decimal:
    value, variable = words(change), change.get("varname", "").lower()
    if variable == "d2l_incorrect" or change.get("action", "Set").lower() not in ("set", "add"):
        return Decimal(0)
    if value.upper() == "SCORE.MAX":
        return Decimal("Infinity")
    if variable == "d2l_correct":
        value = value or "1"
    return Decimal(value if PLAIN_NUMBER.fullmatch(value) else 0)
