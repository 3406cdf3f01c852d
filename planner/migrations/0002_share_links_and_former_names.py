import json

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

import planner.models


def recall_names(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Plans recorded the name under which they chose a catalogue, and their links still use it."""
    choices = apps.get_model("history", "StoredEvent").objects.filter(
        document__workbench="planner", kind="catalogue_chosen"
    )
    chosen = [json.loads(text) for text in set(choices.values_list("payload", flat=True))]
    for row in apps.get_model("planner", "Catalogue").objects.all():
        names = {each["name"] for each in chosen if each["catalogue"] == row.pk}
        row.former_names = sorted(names - {f"{row.name} {row.edition}".strip()})
        row.save(update_fields=["former_names"])


class Migration(migrations.Migration):
    dependencies = [
        ("history", "0001_initial"),
        ("planner", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="catalogue",
            options={
                "ordering": ["name", "edition"],
                "verbose_name": "catalogue",
                "verbose_name_plural": "catalogues",
            },
        ),
        migrations.AlterModelOptions(
            name="course",
            options={"verbose_name": "course", "verbose_name_plural": "courses"},
        ),
        migrations.AlterModelOptions(
            name="degree",
            options={"verbose_name": "degree", "verbose_name_plural": "degrees"},
        ),
        migrations.AlterModelOptions(
            name="group",
            options={
                "ordering": ["pk"],
                "verbose_name": "requirement group",
                "verbose_name_plural": "requirement groups",
            },
        ),
        migrations.AlterModelOptions(
            name="maximum",
            options={
                "ordering": ["pk"],
                "verbose_name": "maximum",
                "verbose_name_plural": "maximums",
            },
        ),
        migrations.AlterModelOptions(
            name="track",
            options={"verbose_name": "track", "verbose_name_plural": "tracks"},
        ),
        migrations.AddField(
            model_name="catalogue",
            name="former_names",
            field=models.JSONField(blank=True, default=list, editable=False),
        ),
        migrations.AlterField(
            model_name="catalogue",
            name="calendar",
            field=models.JSONField(
                help_text="The names of a year's terms, in order.", verbose_name="calendar"
            ),
        ),
        migrations.AlterField(
            model_name="catalogue",
            name="credit_cap",
            field=models.PositiveSmallIntegerField(
                help_text="The most credits in one term.",
                validators=[django.core.validators.MinValueValidator(1)],
                verbose_name="credit cap",
            ),
        ),
        migrations.AlterField(
            model_name="catalogue",
            name="edition",
            field=models.CharField(
                blank=True, help_text="A year, say.", max_length=40, verbose_name="edition"
            ),
        ),
        migrations.AlterField(
            model_name="catalogue",
            name="name",
            field=models.CharField(max_length=200, verbose_name="name"),
        ),
        migrations.AlterField(
            model_name="catalogue",
            name="quarters",
            field=models.BooleanField(
                default=False,
                help_text="Its terms are quarters, so complexity counts two thirds.",
                verbose_name="quarters",
            ),
        ),
        migrations.AlterField(
            model_name="catalogue",
            name="summer_cap",
            field=models.PositiveSmallIntegerField(
                default=0,
                help_text="The most credits in it, or 0 for the usual cap.",
                verbose_name="summer cap",
            ),
        ),
        migrations.AlterField(
            model_name="catalogue",
            name="use_equivalents",
            field=models.BooleanField(
                default=False,
                help_text="Let a course stand in for its equivalents.",
                verbose_name="use equivalents",
            ),
        ),
        migrations.AlterField(
            model_name="course",
            name="catalogue",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="%(class)ss",
                to="planner.catalogue",
                verbose_name="catalogue",
            ),
        ),
        migrations.AlterField(
            model_name="course",
            name="code",
            field=models.CharField(max_length=60, verbose_name="code"),
        ),
        migrations.AlterField(
            model_name="course",
            name="credits",
            field=models.FloatField(
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(9999),
                    django.core.validators.StepValueValidator(0.25),
                ],
                verbose_name="credits",
            ),
        ),
        migrations.AlterField(
            model_name="course",
            name="equivalents",
            field=models.JSONField(
                blank=True, default=list, help_text="Codes.", verbose_name="equivalents"
            ),
        ),
        migrations.AlterField(
            model_name="course",
            name="excludes",
            field=models.JSONField(
                blank=True,
                default=list,
                help_text="Codes. An exclusion works both ways.",
                verbose_name="excludes",
            ),
        ),
        migrations.AlterField(
            model_name="course",
            name="repeats",
            field=models.PositiveSmallIntegerField(
                default=1,
                help_text="How many times it may be taken for credit.",
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(20),
                ],
                verbose_name="repeats",
            ),
        ),
        migrations.AlterField(
            model_name="course",
            name="requires",
            field=models.JSONField(
                blank=True,
                null=True,
                validators=[planner.models.validate_requirement],
                verbose_name="requires",
            ),
        ),
        migrations.AlterField(
            model_name="course",
            name="title",
            field=models.CharField(max_length=300, verbose_name="title"),
        ),
        migrations.AlterField(
            model_name="degree",
            name="catalogue",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="%(class)ss",
                to="planner.catalogue",
                verbose_name="catalogue",
            ),
        ),
        migrations.AlterField(
            model_name="degree",
            name="code",
            field=models.CharField(max_length=60, verbose_name="code"),
        ),
        migrations.AlterField(
            model_name="degree",
            name="name",
            field=models.CharField(max_length=300, verbose_name="name"),
        ),
        migrations.AlterField(
            model_name="group",
            name="credits",
            field=models.FloatField(
                default=0,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(9999),
                    django.core.validators.StepValueValidator(0.25),
                ],
                verbose_name="credits",
            ),
        ),
        migrations.AlterField(
            model_name="group",
            name="shared",
            field=models.BooleanField(
                default=False,
                help_text="What counts here may count in another group too.",
                verbose_name="shared",
            ),
        ),
        migrations.AlterField(
            model_name="group",
            name="title",
            field=models.CharField(blank=True, max_length=300, verbose_name="title"),
        ),
        migrations.AlterField(
            model_name="maximum",
            name="credits",
            field=models.FloatField(
                default=0,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(9999),
                    django.core.validators.StepValueValidator(0.25),
                ],
                verbose_name="credits",
            ),
        ),
        migrations.AlterField(
            model_name="maximum",
            name="title",
            field=models.CharField(blank=True, max_length=300, verbose_name="title"),
        ),
        migrations.AlterField(
            model_name="track",
            name="catalogue",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="%(class)ss",
                to="planner.catalogue",
                verbose_name="catalogue",
            ),
        ),
        migrations.AlterField(
            model_name="track",
            name="code",
            field=models.CharField(max_length=60, verbose_name="code"),
        ),
        migrations.AlterField(
            model_name="track",
            name="kind",
            field=models.CharField(default="major", max_length=40, verbose_name="kind"),
        ),
        migrations.AlterField(
            model_name="track",
            name="name",
            field=models.CharField(max_length=300, verbose_name="name"),
        ),
        migrations.AlterField(
            model_name="track",
            name="requires",
            field=models.JSONField(
                blank=True,
                null=True,
                validators=[planner.models.validate_requirement],
                verbose_name="requires",
            ),
        ),
        migrations.CreateModel(
            name="ShareLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(default=planner.models.new_token, max_length=64, unique=True),
                ),
                ("title", models.CharField(max_length=200)),
                ("version", models.PositiveIntegerField()),
                ("results", models.BooleanField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "catalogue",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="planner.catalogue",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="share_links",
                        to="history.document",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "default_permissions": (),
            },
        ),
        migrations.RunPython(recall_names, migrations.RunPython.noop),
    ]
