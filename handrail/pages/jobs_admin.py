"""Jobs and workers in the admin site. A job's question and result stay with its document."""

from datetime import timedelta

import allauth.socialaccount.admin  # noqa: F401 (it registers what is unregistered below)
from allauth.socialaccount.models import SocialApp, SocialToken
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from handrail.actions.cancel import cancel, stop_jobs
from handrail.jobs.models import Job
from handrail.pages.admin_parts import NoAdding, NoChanging, NoDeleting
from handrail.server.health import NO_QUEUE
from handrail.server.models import Worker

# The provider is set in the environment, and its tokens are not kept.
admin.site.unregister([SocialApp, SocialToken])


@admin.register(Job)
class JobAdmin(NoAdding, NoChanging, admin.ModelAdmin[Job]):
    list_display = fields = readonly_fields = (
        "id",
        "task",
        "status",
        "queue",
        "person",
        "attempt",
        "created_at",
        "elapsed",
    )
    list_display_links = None
    list_filter = ["status", "queue", "task"]
    search_fields = ["call__user__username", "task"]
    ordering = ["-id"]
    actions = ["cancel_jobs"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        heavy = ("question", "result", "progress", "call__arguments", "call__reply")
        return Job.objects.select_related("call__user").defer(*heavy)

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        """Only along with its account or document: alone, it would leave its call waiting."""
        page = request.resolver_match.view_name if request.resolver_match else ""
        return not page.startswith("admin:jobs_") and request.user.has_perm("jobs.delete_job")

    def has_cancel_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("jobs.change_job")

    @admin.display(description=_("Asked by"))
    def person(self, job: Job) -> str:
        return job.call.user.username if job.call else ""

    @admin.display(description=_("Time taken"))
    def elapsed(self, job: Job) -> str:
        taken = (job.finished_at or timezone.now()) - job.created_at
        return str(timedelta(seconds=round(taken.total_seconds())))

    @admin.action(description=_("Cancel the selected jobs"), permissions=["cancel"])
    def cancel_jobs(self, request: HttpRequest, queryset: QuerySet[Job]) -> None:
        jobs = list(queryset.filter(status__in=Job.UNFINISHED))
        stop_jobs(queryset.filter(call=None))
        for call in (job.call for job in jobs if job.call):
            cancel(call)
        self.message_user(request, _("Jobs told to stop: %(count)d.") % {"count": len(jobs)})


@admin.register(Worker)
class WorkerAdmin(NoAdding, NoChanging, NoDeleting, admin.ModelAdmin[Worker]):
    list_display = ["name", "queue", "seen_at"]
    list_display_links = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Worker]:
        return Worker.objects.exclude(queue=NO_QUEUE)
