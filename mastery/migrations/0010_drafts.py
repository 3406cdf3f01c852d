import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("mastery", "0009_coach_any_bank_and_lti"),
    ]

    operations = [
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("key", models.CharField(help_text="The part's id in tools.", max_length=80)),
                (
                    "before",
                    models.JSONField(
                        help_text="The same fields as they were. Null if new.", null=True
                    ),
                ),
                ("after", models.JSONField(help_text="The fields that it sets.")),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drafts",
                        to="mastery.course",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("course", "kind", "key"), name="one_draft")
                ],
            },
        ),
    ]
