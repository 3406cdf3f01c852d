from typing import Any

from django.db import migrations
from django.db.models import F


def name_teachers(apps: Any, schema_editor: Any) -> None:
    """A course that names nobody is now the admins' alone. Those who teach it keep it."""
    Course = apps.get_model("mastery", "Course")
    for course in Course.objects.filter(teachers=None):
        course.teachers.add(*sorted(set(course.classrooms.values_list("teacher", flat=True))))


def shut_records(apps: Any, schema_editor: Any) -> None:
    """End the invitations into a learner's record, and put out whoever came in as its learner."""
    unused = apps.get_model("accounts", "Invitation").objects.filter(
        document__workbench="mastery", accepted_at=None, revoked_at=None
    )
    unused.update(revoked_at=F("expires_at"))
    learners = apps.get_model("history", "Member").objects.filter(
        document__enrolment__isnull=False, role="learner"
    )
    learners.exclude(user=F("document__enrolment__user")).delete()


class Migration(migrations.Migration):
    dependencies = [("mastery", "0002_labels")]

    operations = [
        migrations.RunPython(name_teachers, migrations.RunPython.noop),
        migrations.RunPython(shut_records, migrations.RunPython.noop),
    ]
