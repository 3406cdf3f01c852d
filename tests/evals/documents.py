"""The documents that the eval cases are written for."""

OWNERS = {"planner": "student", "rota": "manager", "mastery": "student", "lessonplan": "teacher"}
SEED = """
    from importlib import import_module
    from handrail.history.access import documents_of
    # Only in a demo account does a click still approve after a WebMCP call.
    User.objects.filter(username__in=names.values()).update(is_demo=True, password="!")
    users = {role: User.objects.get(username=name) for role, name in names.items()}
    import_module(f"{app}.demo").seed(users)
    result = documents_of(users[owner], app).earliest("pk").pk
"""


def fresh_demo_document(site, app):
    people = {role: site.person(role) for role in ("student", "manager", "staff", "teacher")}
    names = {role: person.name for role, person in people.items()}
    first = site.python(SEED, app=app, names=names, owner=OWNERS[app])
    return next(each for each in people[OWNERS[app]].documents(app) if each.id == first)
