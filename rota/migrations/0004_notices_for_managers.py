import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("rota", "0003_leave_and_birth_dates")]

    operations = [
        migrations.AddField(
            model_name="notice",
            name="manager",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="history.member",
            ),
        ),
        migrations.AlterField(
            model_name="notice",
            name="employee",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="rota.employee",
            ),
        ),
    ]
