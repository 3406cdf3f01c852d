"""A document's address opens a record, or leads to the pages of its course or class."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from handrail.pages import document
from handrail.pages.viewing import private_page, viewer_of
from mastery.workbench import AUTHOR, CLASS_ROLES, mastery


@private_page
def open_document(request: HttpRequest, id: int) -> HttpResponse:
    viewer = viewer_of(request, mastery.name, id)
    member = viewer.member
    if member.role in CLASS_ROLES:
        return redirect(member.document.classroom)
    if member.role == AUTHOR:
        return redirect(member.document.mastery_course)
    return document.usual_page(request, viewer)
