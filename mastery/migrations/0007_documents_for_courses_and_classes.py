from typing import Any

from django.conf import settings
from django.db import migrations, models


def add_documents(apps: Any, schema_editor: Any) -> None:
    documents = apps.get_model("history", "Document").objects
    # No row says when it was made. With the site's own start, an upgrade can be repeated exactly.
    joined = apps.get_model(settings.AUTH_USER_MODEL).objects.aggregate(
        at=models.Min("date_joined")
    )
    times = dict.fromkeys(("created_at", "updated_at"), joined["at"]) if joined["at"] else {}

    def add(row: Any, role: str, users: Any, archived: bool = False) -> None:
        row.document = documents.create(
            workbench="mastery", title=row.title, archived=archived, **times
        )
        row.save(update_fields=["document"])
        for user in users:
            row.document.members.create(user=user, role=role)

    for course in apps.get_model("mastery", "Course").objects.order_by("pk"):
        add(course, "author", course.teachers.order_by("pk"))
    for classroom in apps.get_model("mastery", "Classroom").objects.order_by("pk"):
        add(classroom, "instructor", [classroom.teacher], classroom.archived)
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()  # It alters no table with checks outstanding.


def link(related_name: str, *, null: bool) -> Any:
    return models.OneToOneField(
        "history.document",
        models.CASCADE,
        null=null,
        blank=True,
        editable=False,
        related_name=related_name,
    )


class Migration(migrations.Migration):
    dependencies = [
        ("history", "0005_unfinished_calls"),
        ("mastery", "0006_remember_course_imports"),
    ]

    operations = [
        migrations.AddField("course", "document", link("mastery_course", null=True)),
        migrations.AddField("classroom", "document", link("classroom", null=True)),
        migrations.RunPython(add_documents),
        migrations.AlterField("course", "document", link("mastery_course", null=False)),
        migrations.AlterField("classroom", "document", link("classroom", null=False)),
    ]
