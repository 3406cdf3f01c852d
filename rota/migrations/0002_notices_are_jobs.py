from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("rota", "0001_initial"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="notice",
            name="claimed_at",
        ),
    ]
