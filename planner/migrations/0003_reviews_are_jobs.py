import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0003_jobs_without_a_call"),
        ("planner", "0002_share_links_and_former_names"),
    ]

    operations = [
        migrations.RenameField(
            model_name="review",
            old_name="seen_at",
            new_name="created_at",
        ),
        migrations.RemoveField(
            model_name="review",
            name="attempt",
        ),
        migrations.RemoveField(
            model_name="review",
            name="status",
        ),
        migrations.AddField(
            model_name="review",
            name="job",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="jobs.job",
            ),
        ),
    ]
