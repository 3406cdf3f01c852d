"""Courses and their question banks, as a teacher edits them."""

from functools import lru_cache
from json import dumps

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from mastery.engine import identity, markup, questions
from mastery.engine.gate_rule import Rule

DIMENSIONS = {
    "recall": _("Recall"),
    "connections": _("Connections"),
    "application": _("Application"),
    "transfer": _("Transfer"),
}
POOLS = {"practice": _("Practice"), "gate": _("Gate"), "exam": _("Exam")}


class Importable(models.Model):
    """A row that an import can make. The next import compares with `imported` to find edits."""

    imported = models.JSONField(
        null=True, editable=False, help_text=_("What its file said when it was last imported.")
    )

    class Meta:
        abstract = True


class Course(Importable):
    title = models.CharField(_("title"), max_length=200)
    slug = models.SlugField(_("short name"), max_length=80, unique=True, allow_unicode=True)
    description = models.TextField(_("description"), blank=True)
    notice = models.CharField(
        _("notice"),
        max_length=300,
        blank=True,
        help_text=_("Shown with the course: its source or licence."),
    )
    teachers = models.ManyToManyField(
        settings.AUTH_USER_MODEL,
        blank=True,
        related_name="courses_taught",
        verbose_name=_("teachers"),
        help_text=_("Who may see its keys and edit it. With nobody named, only admins may."),
    )
    document = models.OneToOneField(
        "history.Document",
        models.CASCADE,
        blank=True,
        editable=False,
        related_name="mastery_course",
    )
    exam_size = models.PositiveSmallIntegerField(
        _("questions in an exam"), default=10, validators=[MinValueValidator(1)]
    )
    exam_minutes = models.PositiveSmallIntegerField(
        _("minutes for an exam"), default=10, validators=[MinValueValidator(1)]
    )

    class Meta:
        verbose_name = _("course")
        verbose_name_plural = _("courses")
        ordering = ["title"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("mastery:course", args=[self.pk])

    def paragraphs(self) -> dict[str, tuple["Lesson", markup.Paragraph]]:
        """Every paragraph of every lesson, by its anchor."""
        return {
            paragraph.anchor: (lesson, paragraph)
            for lesson in Lesson.objects.filter(module__course=self).defer("imported")
            for paragraph in lesson.paragraphs()
        }


class Module(Importable):
    """Lessons and questions that end in one gate."""

    course = models.ForeignKey(
        Course, models.CASCADE, related_name="modules", verbose_name=_("course")
    )
    title = models.CharField(_("title"), max_length=200)
    slug = models.SlugField(_("short name"), max_length=80, allow_unicode=True)
    position = models.PositiveSmallIntegerField(_("position"), default=1)
    sittings = models.PositiveSmallIntegerField(
        _("sittings"),
        default=3,
        validators=[MinValueValidator(1), MaxValueValidator(10)],
        help_text=_("How often a learner may sit the gate. Each sitting uses unseen questions."),
    )
    wait_minutes = models.PositiveIntegerField(_("minutes between sittings"), default=60)
    gate_size = models.PositiveSmallIntegerField(default=16, db_default=16, editable=False)
    gate_minutes = models.PositiveSmallIntegerField(default=45, db_default=45, editable=False)
    pass_mark = models.PositiveSmallIntegerField(default=3, db_default=3, editable=False)
    pass_overall = models.BooleanField(default=False, db_default=False, editable=False)
    has_exam = models.BooleanField(default=True, db_default=True, editable=False)
    part_credit = models.BooleanField(default=False, db_default=False, editable=False)
    marked_by = models.CharField(max_length=10, default="gate", db_default="gate", editable=False)
    # The share of its questions that go to practice, once the teacher has chosen one.
    practice_percent = models.PositiveSmallIntegerField(null=True, editable=False)

    class Meta:
        verbose_name = _("module")
        verbose_name_plural = _("modules")
        ordering = ["course_id", "position", "pk"]
        constraints = [models.UniqueConstraint(fields=["course", "slug"], name="one_module_slug")]

    def __str__(self) -> str:
        return f"{self.course}: {self.title}"

    @property
    def gate_rule(self) -> Rule:
        return Rule(size=self.gate_size, pass_mark=self.pass_mark, overall=self.pass_overall)


class Lesson(Importable):
    module = models.ForeignKey(
        Module, models.CASCADE, related_name="lessons", verbose_name=_("module")
    )
    title = models.CharField(_("title"), max_length=200)
    slug = models.SlugField(_("short name"), max_length=80, allow_unicode=True)
    position = models.PositiveSmallIntegerField(_("position"), default=1)
    body = models.TextField(
        _("text"),
        help_text=_("Markdown, with maths as $x^2$. End a paragraph with {#name} to anchor it."),
    )

    class Meta:
        verbose_name = _("lesson")
        verbose_name_plural = _("lessons")
        ordering = ["module_id", "position", "pk"]
        constraints = [models.UniqueConstraint(fields=["module", "slug"], name="one_lesson_slug")]

    def __str__(self) -> str:
        return self.title

    def paragraphs(self) -> list[markup.Paragraph]:
        """In order. An anchor is unique in the whole course."""
        return markup.paragraphs(self.body, self.slug)


class Concept(Importable):
    course = models.ForeignKey(
        Course, models.CASCADE, related_name="concepts", verbose_name=_("course")
    )
    name = models.CharField(_("name"), max_length=200)
    slug = models.SlugField(_("short name"), max_length=80, allow_unicode=True)
    anchor = models.CharField(_("paragraph that teaches it"), max_length=100, blank=True)

    class Meta:
        verbose_name = _("concept")
        verbose_name_plural = _("concepts")
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["course", "slug"], name="one_concept_slug")]

    def __str__(self) -> str:
        return self.name


class Misconception(Importable):
    """A wrong belief. Questions and learners' records name it by its slug."""

    course = models.ForeignKey(
        Course, models.CASCADE, related_name="misconceptions", verbose_name=_("course")
    )
    name = models.CharField(
        _("name"), max_length=200, help_text=_("The belief, as a learner is told it.")
    )
    slug = models.SlugField(_("short name"), max_length=80, allow_unicode=True)
    contrast = models.TextField(
        _("contrast"),
        blank=True,
        help_text=_("How to tell it from the truth, without any question's answer."),
    )
    concept = models.ForeignKey(
        Concept,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="misconceptions",
        verbose_name=_("concept"),
    )
    anchor = models.CharField(_("paragraph that repairs it"), max_length=100, blank=True)

    class Meta:
        verbose_name = _("misconception")
        verbose_name_plural = _("misconceptions")
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["course", "slug"], name="one_misconception_slug")
        ]

    def __str__(self) -> str:
        return self.name


class Question(Importable):
    """Its name and category are the author's notes and may hint at the key: never serve them."""

    module = models.ForeignKey(
        Module, models.CASCADE, related_name="questions", verbose_name=_("module")
    )
    name = models.CharField(
        _("name"), max_length=200, blank=True, help_text=_("Learners never see it.")
    )
    category = models.CharField(_("category"), max_length=300, blank=True)
    concept = models.ForeignKey(
        Concept,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="questions",
        verbose_name=_("concept"),
    )
    dimension = models.CharField(
        _("dimension"), max_length=20, choices=DIMENSIONS, default="recall"
    )
    pool = models.CharField(_("used in"), max_length=20, choices=POOLS, default="practice")
    # While `pool` equals it, nobody has chosen the pool, and the question may be dealt again.
    dealt_pool = models.CharField(max_length=20, default="", db_default="", editable=False)
    tagged = models.BooleanField(
        _("has its own dimension"),
        default=True,
        editable=False,
        help_text=_("False while its dimension is the one that an import dealt it."),
    )
    cancelled = models.BooleanField(
        _("cancelled"),
        default=False,
        help_text=_("A cancelled question is not served, and counts against nobody."),
    )
    content = models.JSONField(editable=False)
    source = models.CharField(
        max_length=64, blank=True, editable=False, help_text=_("How a later import finds it again.")
    )

    class Meta:
        verbose_name = _("question")
        verbose_name_plural = _("questions")
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name or markup.plain(self.item.stem)[:80]

    def get_absolute_url(self) -> str:
        return reverse("mastery:edit_part", args=[self.module.course_id, "question", self.pk])

    @property
    def item(self) -> questions.Question:
        """The engine's question: stem, key, hints. Set it to edit it: options keep their ids."""
        return _parse(dumps(self.content))

    @item.setter
    def item(self, question: questions.Question) -> None:
        if self.content:
            question = identity.inherit(question, self.item)
        self.content = question.model_dump(mode="json")


_parse = lru_cache(maxsize=4096)(questions.Question.model_validate_json)


class Image(models.Model):
    """Shown at `markup.IMAGES` followed by its digest."""

    digest = models.CharField(max_length=64, primary_key=True, editable=False)
    content_type = models.CharField(max_length=40, editable=False)
    data = models.BinaryField()

    def __str__(self) -> str:
        return markup.IMAGES + self.digest
