from typing import Any
from uuid import uuid4

from django.db import migrations, models


def join_tokens_to_connections(apps: Any, schema_editor: Any) -> None:
    """Until now a person had one connection for each client, and all their tokens were its."""
    connections = apps.get_model("agents", "Connection").objects
    tokens = apps.get_model("oauth2_provider", "RefreshToken").objects
    for connection in connections.filter(revoked_at=None).exclude(client=None):
        connection.token_family = uuid4()
        connection.save(update_fields=["token_family"])
        theirs = tokens.filter(user=connection.user_id, application=connection.client_id)
        theirs.update(token_family=connection.token_family)


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0002_advisers"),
        ("oauth2_provider", "0022_refreshtoken_token_family_index"),
    ]

    operations = [
        migrations.AddField(
            model_name="connection",
            name="token_family",
            field=models.UUIDField(db_index=True, editable=False, null=True),
        ),
        migrations.RunPython(join_tokens_to_connections, migrations.RunPython.noop),
    ]
