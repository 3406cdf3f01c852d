from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rota", "0004_notices_for_managers"),
    ]

    operations = [
        migrations.AddField(
            model_name="employee",
            name="role_pay",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="offer",
            name="role",
            field=models.CharField(blank=True, max_length=40),
        ),
    ]
