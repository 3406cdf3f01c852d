"""A document's address opens a record, or leads to the pages of its course or class."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from handrail.history.access import membership
from handrail.pages import document
from handrail.pages.viewing import private_page, signed_in
from mastery.workbench import AUTHOR, CLASS_ROLES, mastery


@private_page
def open_document(request: HttpRequest, id: int) -> HttpResponse:
    member = membership(signed_in(request), mastery.name, id)
    if member.role in CLASS_ROLES:
        return redirect(member.document.classroom)
    if member.role == AUTHOR:
        return redirect(member.document.mastery_course)
    return document.page(request, mastery.name, id)
