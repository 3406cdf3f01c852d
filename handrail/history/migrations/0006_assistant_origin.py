from django.db import migrations, models

ORIGINS = [(name, name) for name in ("page", "webmcp", "inspector", "mcp", "api", "assistant")]


class Migration(migrations.Migration):
    dependencies = [("history", "0005_unfinished_calls")]

    operations = [
        migrations.AlterField(model, "origin", models.CharField(choices=ORIGINS, max_length=10))
        for model in ("callrecord", "storedevent")
    ]
