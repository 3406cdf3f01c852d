"""Registers the shared models in the admin site."""

import handrail.pages.accounts.admin
import handrail.pages.agents.admin
import handrail.pages.approvals.admin
import handrail.pages.assistant.admin
import handrail.pages.jobs_admin  # noqa: F401
