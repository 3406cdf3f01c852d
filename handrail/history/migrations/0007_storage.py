from django.db import migrations, models

from handrail.db.fields import CompressedTextField


class Migration(migrations.Migration):
    dependencies = [("history", "0006_assistant_origin")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField("callrecord", "reply", CompressedTextField()),
                migrations.AlterField("snapshot", "state", CompressedTextField()),
            ]
        ),
        migrations.CreateModel(
            name="TypingRun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first", models.PositiveIntegerField()),
                ("last", models.PositiveIntegerField()),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="typing_runs", to="history.document"
                    ),
                ),
            ],
        ),
    ]
