from django import template

from planner.engine.catalogue import first_take
from planner.replies.course_names import in_words

register = template.Library()
register.filter("in_words", in_words)
register.filter("own_code", first_take)
