from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("changes", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="change",
            name="key",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="change",
            name="role",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name="change",
            name="tool",
            field=models.CharField(blank=True, max_length=128),
        ),
        migrations.AlterField(
            model_name="change",
            name="kind",
            field=models.CharField(
                choices=[
                    ("write", "Write"),
                    ("own", "Own"),
                    ("read", "Read"),
                    ("progress", "Progress"),
                    ("assistant", "Assistant"),
                    ("access", "Access"),
                ],
                max_length=10,
            ),
        ),
    ]
