from django import template

from handrail.pages.accounts import first_admin

register = template.Library()
register.simple_tag(first_admin.is_needed, name="lacks_admin")
