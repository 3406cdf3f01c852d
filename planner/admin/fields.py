"""Form fields that show stored JSON as the text that a registrar would type."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django import forms
from django.db.models import Field
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from handrail.files import BadValue, split_list
from planner.engine import rules
from planner.engine.catalogue import Meeting, Years
from planner.engine.credits import exact
from planner.formats import settings
from planner.formats.offerings import write_years
from planner.formats.requisites import write_requisites
from planner.formats.timetable import parse_meetings, write_meetings
from planner.models import CREDITS


class Typed(forms.CharField):
    """Its cleaned value is the text, for a form that knows the catalogue's codes to read."""

    widget: Any = forms.Textarea(attrs={"rows": 3, "cols": 60})

    def write(self, value: Any) -> str:
        raise NotImplementedError

    def prepare_value(self, value: Any) -> str:
        return value if isinstance(value, str) else self.write(value) if value else ""

    def has_changed(self, initial: Any, data: Any) -> bool:
        typed = (data or "").replace("\r\n", "\n").strip()
        return self.prepare_value(initial).strip() != typed


class Requirement(Typed):
    def write(self, value: Any) -> str:
        return write_requisites(rules.from_json(value))


class Slots(Typed):
    widget = forms.Textarea(attrs={"rows": 5, "cols": 30})

    def write(self, value: Any) -> str:
        return "\n".join(map(" or ".join, value))


class CommaList(Typed):
    widget = forms.TextInput(attrs={"class": "vTextField"})

    def write(self, value: Any) -> str:
        return ", ".join(value)

    def clean(self, value: Any) -> Any:
        return split_list(super().clean(value))


class LineList(Typed):
    def write(self, value: Any) -> str:
        return "\n".join(value)

    def clean(self, value: Any) -> Any:
        return split_list(super().clean(value), "\r\n")


class Meetings(Typed):
    widget = CommaList.widget

    def write(self, value: Any) -> str:
        return write_meetings(Meeting(**meeting) for meeting in value)

    def clean(self, value: Any) -> Any:
        try:
            return list(map(asdict, parse_meetings(super().clean(value))))
        except BadValue as error:
            raise forms.ValidationError(str(error)) from None


class YearsOffered(Typed):
    widget = CommaList.widget

    def write(self, value: Any) -> str:
        return write_years(Years(**years) for years in value)


class Amounts(Typed):
    widget = CommaList.widget

    def write(self, value: Any) -> str:
        return " or ".join(f"{amount:g}" for amount in value)

    def clean(self, value: Any) -> Any:
        amount = forms.FloatField(validators=CREDITS)
        typed = split_list(super().clean(value).replace(" or ", ";"))
        return sorted({exact(amount.clean(each)) for each in typed})


class Credits(forms.FloatField):
    def prepare_value(self, value: Any) -> Any:
        return exact(value) if isinstance(value, float) else value


class Parsed(Typed):
    parse: Callable[[str], Any]

    def clean(self, value: Any) -> Any:
        try:
            return self.parse(super().clean(value))
        except BadValue as error:
            raise forms.ValidationError(str(error)) from None


class Grades(Parsed):
    widget = forms.Textarea(attrs={"rows": 8, "cols": 30})
    parse = staticmethod(settings.parse_grades)

    def write(self, value: Any) -> str:
        return settings.write_grades(value)


class Standing(Parsed):
    widget = CommaList.widget
    parse = staticmethod(settings.parse_standing)

    def write(self, value: Any) -> str:
        return ", ".join(f"{credits:g}" for credits in value)


class Dates(Parsed):
    parse = staticmethod(settings.parse_term_dates)

    def write(self, value: Any) -> str:
        return "\n".join(map(" ".join, value))


AS_TEXT: dict[str, type[forms.Field]] = {
    **dict.fromkeys(["calendar", "terms", "excludes", "equivalents", "tracks", "among"], CommaList),
    "assumed": LineList,
    "slots": Slots,
    "grades": Grades,
    "standing_credits": Standing,
    "term_dates": Dates,
    "requires": Requirement,
    "meetings": Meetings,
    "credits": Credits,
    "max_credits": Credits,
    "credit_options": Amounts,
    "attributes": CommaList,
    "cross_listed": CommaList,
    "years": YearsOffered,
}
HOW_TO_WRITE = _(
    "Such as: A and (B or C); two of (D, E, F); G in the same term or earlier; 24 credits from "
    'MATH*; year 2 standing; "a condition that cannot be checked".'
)


def text_field(field: "Field[Any, Any]") -> forms.Field | None:
    if field.name not in AS_TEXT:
        return None
    return AS_TEXT[field.name](
        label=capfirst(field.verbose_name),
        required=not field.blank,
        initial=field.get_default(),
        help_text=HOW_TO_WRITE if field.name == "requires" else field.help_text,
    )
