"""The demo teacher's first plan, as her agent and her page each reach it."""

from dataclasses import dataclass

from lessonplan import demo
from lessonplan.demo import content
from lessonplan.models import Standard
from tests.support import Agent, person


@dataclass
class Editors:
    agent: Agent
    page: Agent

    @classmethod
    def at(cls, user, document):
        return cls(Agent(user, document), Agent(user, document, page=True))

    @property
    def document(self):
        return self.agent.document

    def lines(self, section):
        return self.agent.state.lines(section)

    def texts(self, section, field="text"):
        return [line.text(field) for line in self.lines(section)]

    def review(self, *, keep, **which):
        self.document.refresh_from_db()
        return self.page("review_lines", keep=keep, seen=self.document.version, **which)


def teacher(name="teacher", language="en"):
    user = person(name, "teacher")
    user.language = language
    user.save()
    return user


def demo_editors(language="en"):
    """With all of the demo's sources: standards, a template and an earlier plan."""
    user = teacher(language=language)
    demo.seed_plans(user)
    return Editors.at(user, user.memberships.earliest("document_id").document)


def bare_editors():
    """The same plan, whose only source is its standard."""
    user = teacher()
    demo.make_contract()
    code, (_subject, course, *_rest), text = content.STANDARDS[1]
    Standard.objects.create(code=code, course=course, text=text)
    return Editors.at(user, demo.build(user, "Plan", content.UNFINISHED))


def remote_demo_plan(site, language=""):
    """The demo plan on a real site, for a fresh teacher."""
    user = site.person("teacher")
    code = """
        from lessonplan import demo
        User.objects.filter(username=name).update(language=language)
        demo.seed_plans(User.objects.get(username=name))
    """
    site.python(code, name=user.name, language=language)
    return min(user.documents("lessonplan"), key=lambda plan: plan.id)
