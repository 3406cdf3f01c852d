"""The school's export contract, as rows that its admin edits."""

from typing import cast

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from lessonplan.engine import contract
from lessonplan.engine.contract import Condition as PlainCondition
from lessonplan.engine.record import Kind
from lessonplan.engine.sections import FIELDS, HEADER_TEXT, SECTIONS, sections_of
from lessonplan.engine.text import fold
from lessonplan.models import labels


def what_can_be_needed() -> list[tuple[str, list[tuple[str, str]]]]:
    def filled(section: str, field: str) -> tuple[str, str]:
        return f"{section}.{field}", f"{labels.SECTIONS[section]}: {labels.FIELDS[field]}"

    tables = ("activities", "evaluation", "unit_evaluation", "unit_schedule")
    lists = [
        (name, str(labels.SECTIONS[name]))
        for name in SECTIONS
        if name not in ("header", "form_boxes")
    ]
    stages = (contract.STAGES_FILLED, gettext("Activities in each stage"))
    fields = [filled("header", field) for field in HEADER_TEXT]
    fields += [filled(s, field) for s in SECTIONS if s in tables for field in FIELDS[s]]
    fields.append(("form_boxes", gettext("A box of the school's own form")))
    others = [
        (contract.MINUTES_EQUAL, gettext("The minutes add up to the period")),
        (contract.MINUTES_WITHIN, gettext("The minutes do not exceed the period")),
        (contract.REVIEWED, gettext("The teacher has reviewed every line of the agent's")),
    ]
    return [
        (gettext("At least so many lines"), [stages, *lists]),
        (gettext("A box that must be filled"), fields),
        (gettext("The whole plan"), others),
    ]


class Contract(models.Model):
    """There is at most one. Until it is made, the default conditions hold."""

    class Meta:
        verbose_name = verbose_name_plural = _("export contract")

    def __str__(self) -> str:
        return gettext("What a plan needs before it is exported")

    @classmethod
    @transaction.atomic
    def editable(cls) -> "Contract":
        row, created = cls.objects.get_or_create(pk=1)
        for each in contract.DEFAULT if created else ():
            row.conditions.create(needs=each.needs, minimum=each.minimum)
        return row

    @classmethod
    def active_conditions(cls) -> list[PlainCondition]:
        rows = [row.plain() for row in Condition.objects.filter(active=True)]
        return rows if rows or cls.objects.exists() else list(contract.DEFAULT)


class Condition(models.Model):
    contract = models.ForeignKey(Contract, models.CASCADE, related_name="conditions")
    needs = models.CharField(_("what is needed"), max_length=60, choices=what_can_be_needed)
    box = models.CharField(
        _("name of the box"),
        max_length=60,
        blank=True,
        help_text=_("Only for a box of the school's own form, such as 수업 지원."),
    )
    minimum = models.PositiveSmallIntegerField(
        _("fewest lines"), default=1, validators=[MinValueValidator(1), MaxValueValidator(50)]
    )
    kind = models.CharField(
        _("only for"),
        max_length=10,
        blank=True,
        choices=labels.KINDS,
        help_text=_("Blank means both kinds of plan."),
    )
    enrich = models.BooleanField(_("enrichment may fill it"), default=True)
    sentence = models.CharField(
        _("the school's own wording"),
        max_length=200,
        blank=True,
        help_text=_("What teachers and agents are told when it is unmet. It may be left blank."),
    )
    active = models.BooleanField(_("in force"), default=True)

    class Meta:
        ordering = ["pk"]
        verbose_name = _("condition")
        verbose_name_plural = _("conditions")

    def __str__(self) -> str:
        return self.get_needs_display()

    def clean(self) -> None:
        if bool(fold(self.box)) != (self.needs == "form_boxes"):
            problem = _("Name a box if, and only if, a box of the school's own form is needed.")
            raise ValidationError({"box": problem})
        if self.kind == "brief" and self.plain().section not in sections_of("brief"):
            raise ValidationError({"kind": _("Only a detailed plan has this section.")})

    def plain(self) -> PlainCondition:
        kind = cast(Kind | None, self.kind or None)
        needs = f"{self.needs}.{self.box}" if self.box else self.needs
        return PlainCondition(needs, self.minimum, kind, self.enrich, self.sentence)
