"""axe finds nothing serious or critical on any kind of page, as each role sees it."""

import uuid

import pytest

from tests.browser.keyboard import reach

PLAN, ROTA, LESSON = "/planner/{planner}/", "/rota/{rota}/", "/lessonplan/{lessonplan}/"
CLASS = "/mastery/classes/{class}/"
PAGES = {
    "anonymous": [
        "/",
        "/accounts/login/",
        "/accounts/join/{join}/",
        "/mastery/join/{seat}/",
        "/no/",
    ],
    "student": [
        *("/", "/accounts/agents/", "/accounts/approvals/", "/accounts/data/", "/planner/new/"),
        "/oauth/authorize/?client_id={client}&response_type=code"
        f"&code_challenge_method=S256&code_challenge={'x' * 43}",
        *(PLAN + rest for rest in ("?course=A1", "?view=track", "?view=setup", "?view=share")),
        *(PLAN + "members/", "/planner/compare/", "/planner/shared/?{link}", "/proposals/{batch}/"),
        "/mastery/{mastery}/",
    ],
    "adviser": [PLAN, LESSON],
    "manager": [
        *(ROTA, "/approvals/{approval}/"),
        *(f"{ROTA}?tab={tab}" for tab in ("rules", "people", "pay", "shifts", "requests", "files")),
    ],
    "staff": [ROTA],
    "teacher": [
        *(
            "/",
            "/mastery/new/",
            "/mastery/{mastery}/",
            CLASS,
            CLASS + "questions/",
            CLASS + "people/",
        ),
        *(LESSON, LESSON + "files/{export}/", "/lessonplan/", "/lessonplan/coverage/"),
        *("/lessonplan/forms/", "/lessonplan/forms/{form}/", "/lessonplan/import/"),
        *(
            "/mastery/courses/{course}/" + page
            for page in ("", "import/", "check/", "drafts/", "questions/", "question/{question}/")
        ),
    ],
    "admin": [
        *("/admin/", "/admin/accounts/user/import/", "/admin/planner/catalogue/import/"),
        "/admin/planner/catalogue/review/{review}/",
    ],
}
# These two are on a phone, in the dark colours.
SCREENS = {
    "staff": {"viewport": {"width": 390, "height": 800}, "color_scheme": "dark"},
    "adviser": {"viewport": {"width": 390, "height": 800}, "color_scheme": "dark"},
}
UNFOLD = """() => document.querySelectorAll("details").forEach((each) => (each.open = true))"""


@pytest.fixture(scope="module")
def names(site):
    code = "from tests.access.world import build; result = build(prefix)"
    return site.python(code, prefix=uuid.uuid4().hex[:8])


@pytest.mark.parametrize("role", PAGES)
def test_nothing_is_serious(site, names, axe, new_page, sign_in, role):
    page, faults = new_page(reduced_motion="reduce", **SCREENS.get(role, {})), []
    if role != "anonymous":
        sign_in(page, site.account(names["people"][role]))
    for path in PAGES[role]:
        status = page.goto(site.url + path.format(**names)).status
        assert status == (404 if path == "/no/" else 200), path
        page.evaluate(UNFOLD)
        faults += [f"{path[:40]} {fault}" for fault in axe(page)]
    assert not faults, "\n".join(faults)


def test_the_check_can_fail(page, axe):
    page.set_content("<button></button>")
    assert any(fault.startswith("button-name") for fault in axe(page))


def test_the_keyboard_does_not_reach_what_only_a_pointer_can(page):
    page.set_content("<button>A</button><span onclick=''>B</span><button>C</button>")
    reach(page.get_by_text("C"))
    with pytest.raises(AssertionError, match="does not reach"):
        reach(page.get_by_text("B"), most=10)
