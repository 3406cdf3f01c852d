"""An agent in the browser, and what only its person can do, in Chromium."""

from playwright.sync_api import expect

from handrail.agents.models import Level
from tests.browser.approving import approve_with_password


def test_a_card_that_comes_to_need_a_password_offers_the_way_to_give_it(site, page, sign_in):
    notes = site.person("student").create("notebook")
    parked = notes("publish_notes")
    sign_in(page, notes.person)
    page.goto(notes.url)
    expect(page.get_by_role("button", name="Approve")).to_be_visible()
    require = """
        from handrail.approvals.models import ProofRule
        ProofRule.objects.create(user=User.objects.get(username=name), needs="password")
    """
    site.python(require, name=notes.person.name)
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)
    approve_with_password(page)
    assert notes.follow(parked).status == "ok"


def test_on_a_phone_waiting_batches_cover_nothing_and_fold_away(site, new_page, sign_in, axe):
    notes = site.person("student").create("notebook")
    notes.person.token = site.python(
        "result = token(User.objects.get(username=name), level=level)",
        name=notes.person.name,
        level=Level.PROPOSE,
    )
    notes("add_line", text="one")
    page = new_page(viewport={"width": 360, "height": 640})
    sign_in(page, notes.person)
    page.goto(notes.url)
    tray, main = (page.locator(each).bounding_box() for each in ("#tray", "#main"))
    assert tray["y"] + tray["height"] <= main["y"]
    assert axe(page) == []
    page.get_by_text("Proposed changes").click()
    expect(page.get_by_role("link", name="Review")).to_be_hidden()
