from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def mark_dealt_pools(apps: Any, schema_editor: Any) -> None:
    """Practice is left out, since an import also puts incomplete questions there."""
    rows = apps.get_model("mastery", "Question").objects.filter(tagged=False)
    for row in rows.exclude(pool="practice").only("pool", "imported"):
        if not (row.imported or {}).get("version", {}).get("pool"):
            rows.filter(pk=row.pk).update(dealt_pool=row.pool)


class Migration(migrations.Migration):
    dependencies = [
        ("history", "0006_assistant_origin"),
        ("mastery", "0008_run_a_class"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="LtiKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("private", models.TextField()),
                ("public", models.TextField()),
            ],
        ),
        migrations.AddField(
            model_name="module",
            name="practice_percent",
            field=models.PositiveSmallIntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="question",
            name="dealt_pool",
            field=models.CharField(db_default="", default="", editable=False, max_length=20),
        ),
        migrations.CreateModel(
            name="LtiCourse",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("deployment", models.CharField(max_length=255)),
                ("context", models.CharField(max_length=255)),
                ("title", models.CharField(max_length=200)),
                ("roster_url", models.CharField(blank=True, max_length=2000)),
                ("roster_due_at", models.DateTimeField(blank=True, null=True)),
                ("roster_read_at", models.DateTimeField(blank=True, null=True)),
                ("roster_error", models.CharField(blank=True, max_length=200)),
                (
                    "classroom",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lti_courses",
                        to="mastery.classroom",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="LtiLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("resource", models.CharField(max_length=255)),
                ("line_item", models.CharField(blank=True, max_length=2000)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="mastery.lticourse",
                    ),
                ),
                (
                    "module",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="lti_links",
                        to="mastery.module",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="LtiMember",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject", models.CharField(max_length=255)),
                ("name", models.CharField(blank=True, max_length=100)),
                ("active", models.BooleanField(default=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="mastery.lticourse",
                    ),
                ),
                (
                    "seat",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="lti_member",
                        to="mastery.seat",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lti_memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["name", "pk"],
            },
        ),
        migrations.CreateModel(
            name="LtiPlatform",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="What people call it, such as Moodle.",
                        max_length=100,
                        verbose_name="name",
                    ),
                ),
                (
                    "issuer",
                    models.CharField(
                        help_text="Moodle calls it the platform ID.",
                        max_length=255,
                        verbose_name="issuer",
                    ),
                ),
                ("client_id", models.CharField(max_length=255, verbose_name="client ID")),
                (
                    "deployments",
                    models.TextField(help_text="One to a line.", verbose_name="deployment IDs"),
                ),
                (
                    "login_url",
                    models.CharField(max_length=500, verbose_name="authentication request URL"),
                ),
                ("token_url", models.CharField(max_length=500, verbose_name="access token URL")),
                ("keys_url", models.CharField(max_length=500, verbose_name="public keyset URL")),
                (
                    "audience",
                    models.CharField(
                        blank=True,
                        help_text="Leave it blank unless the platform gives one, as Brightspace does.",
                        max_length=500,
                        verbose_name="token audience",
                    ),
                ),
                (
                    "addresses",
                    models.TextField(
                        blank=True,
                        help_text="Where people open the platform, if not at its issuer's address, as with Canvas. One to a line. No other site may show a launch in a frame.",
                        verbose_name="other addresses",
                    ),
                ),
                ("enabled", models.BooleanField(default=True, verbose_name="enabled")),
            ],
            options={
                "verbose_name": "LTI platform",
                "verbose_name_plural": "LTI platforms",
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("issuer", "client_id"), name="one_lti_registration"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="LtiIdentity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject", models.CharField(max_length=255)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lti_identities",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "platform",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="identities",
                        to="mastery.ltiplatform",
                    ),
                ),
            ],
            options={
                "verbose_name": "LTI sign-in",
                "verbose_name_plural": "LTI sign-ins",
            },
        ),
        migrations.AddField(
            model_name="lticourse",
            name="platform",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="courses",
                to="mastery.ltiplatform",
            ),
        ),
        migrations.CreateModel(
            name="LtiScore",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "version",
                    models.IntegerField(
                        help_text="The record's, when it was last dealt with.", null=True
                    ),
                ),
                (
                    "percent",
                    models.FloatField(help_text="What the platform last accepted.", null=True),
                ),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("retry_at", models.DateTimeField(null=True)),
                ("error", models.CharField(blank=True, max_length=200)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lti_scores",
                        to="history.document",
                    ),
                ),
                (
                    "link",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="mastery.ltilink",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="mastery.ltimember",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="PaperReview",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=10)),
                (
                    "classroom",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="paper_reviews",
                        to="mastery.classroom",
                    ),
                ),
                (
                    "module",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="paper_reviews",
                        to="mastery.module",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="ltilink",
            constraint=models.UniqueConstraint(fields=("course", "resource"), name="one_lti_link"),
        ),
        migrations.AddConstraint(
            model_name="ltimember",
            constraint=models.UniqueConstraint(fields=("course", "subject"), name="one_lti_member"),
        ),
        migrations.AddConstraint(
            model_name="ltiidentity",
            constraint=models.UniqueConstraint(
                fields=("platform", "subject"), name="one_lti_subject"
            ),
        ),
        migrations.AddConstraint(
            model_name="ltiidentity",
            constraint=models.UniqueConstraint(fields=("platform", "user"), name="one_lti_user"),
        ),
        migrations.AddConstraint(
            model_name="lticourse",
            constraint=models.UniqueConstraint(
                fields=("platform", "deployment", "context"), name="one_lti_context"
            ),
        ),
        migrations.AddConstraint(
            model_name="ltiscore",
            constraint=models.UniqueConstraint(fields=("link", "member"), name="one_lti_score"),
        ),
        migrations.AddConstraint(
            model_name="paperreview",
            constraint=models.UniqueConstraint(
                fields=("classroom", "module", "kind"), name="one_paper_review"
            ),
        ),
        migrations.RunPython(mark_dealt_pools, migrations.RunPython.noop),
    ]
