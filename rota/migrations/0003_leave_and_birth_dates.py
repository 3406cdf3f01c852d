import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("history", "0006_assistant_origin"),
        ("rota", "0002_notices_are_jobs"),
    ]

    operations = [
        migrations.AddField(
            model_name="employee",
            name="allowance",
            field=models.DecimalField(blank=True, decimal_places=2, max_digits=5, null=True),
        ),
        migrations.AddField(
            model_name="timeoff",
            name="booked",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="timeoff",
            name="kind",
            field=models.CharField(
                blank=True,
                choices=[
                    ("annual", "Annual leave"),
                    ("sick", "Sick leave"),
                    ("study", "Study leave"),
                    ("family", "Parental or family leave"),
                    ("unpaid", "Unpaid leave"),
                    ("other", "Other leave"),
                    ("day_off", "A day off, not leave"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="BirthDate",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("born", models.DateField()),
                (
                    "employee",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="birth_dates",
                        to="rota.employee",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Explanation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("language", models.CharField(blank=True, max_length=10)),
                ("problem", models.TextField()),
                ("conflict", models.TextField()),
                ("round", models.PositiveSmallIntegerField(default=0)),
                ("queue", models.JSONField(default=list)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="history.document",
                    ),
                ),
            ],
        ),
    ]
