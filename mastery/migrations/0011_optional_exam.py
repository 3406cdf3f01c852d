from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("mastery", "0010_drafts"),
    ]

    operations = [
        migrations.AddField(
            model_name="module",
            name="has_exam",
            field=models.BooleanField(db_default=True, default=True, editable=False),
        ),
    ]
