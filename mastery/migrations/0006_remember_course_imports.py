from django.db import migrations, models

HELP = "What its file said when it was last imported."


class Migration(migrations.Migration):
    dependencies = [("mastery", "0005_remember_imports")]

    operations = [
        migrations.AddField(
            model, "imported", models.JSONField(editable=False, help_text=HELP, null=True)
        )
        for model in ("concept", "course", "lesson", "misconception", "module")
    ]
