from django.db import migrations, models


def add_documents(apps, schema_editor):
    documents = apps.get_model("history", "Document").objects

    def add(row, role, users, archived=False):
        row.document = documents.create(workbench="mastery", title=row.title, archived=archived)
        row.save(update_fields=["document"])
        for user in users:
            row.document.members.create(user=user, role=role)

    for course in apps.get_model("mastery", "Course").objects.order_by("pk"):
        add(course, "author", course.teachers.order_by("pk"))
    for classroom in apps.get_model("mastery", "Classroom").objects.order_by("pk"):
        add(classroom, "instructor", [classroom.teacher], classroom.archived)
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()  # It alters no table with checks outstanding.


def link(related_name, *, null):
    return models.OneToOneField(
        "history.document",
        models.PROTECT,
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
