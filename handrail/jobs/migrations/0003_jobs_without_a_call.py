import django.db.models.deletion
from django.db import migrations, models

from handrail.db.fields import CompressedTextField


class Migration(migrations.Migration):
    dependencies = [
        ("history", "0005_unfinished_calls"),
        ("jobs", "0002_stay_quick_as_data_grows"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="language",
            field=models.CharField(blank=True, max_length=10),
        ),
        migrations.AddField(
            model_name="job",
            name="turn",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="job",
            name="unserved",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="job",
            name="call",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="jobs",
                to="history.callrecord",
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="document",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="jobs",
                to="history.document",
            ),
        ),
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField("job", "question", CompressedTextField()),
                migrations.AlterField("job", "result", CompressedTextField(blank=True)),
            ]
        ),
    ]
