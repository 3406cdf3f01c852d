from playwright.sync_api import expect

from planner.demo.catalogue import CATALOGUE


def test_an_adviser_grants_a_what_if_and_approves_a_plan_from_the_caseload(site, page, sign_in):
    student, adviser = site.person("student"), site.person("adviser")
    code = """
        from planner.services import assigning
        ids = dict(User.objects.filter(username__in=names).values_list("username", "pk"))
        assigning.assign({ids[names[0]]: [ids[names[1]]]})
    """
    site.python(code, names=[student.name, adviser.name])
    plan = student.create("planner")
    if "choose_catalogue" in plan.tools():  # Another test has added a catalogue to the site.
        plan.ok("choose_catalogue", catalogue=CATALOGUE.name)
    plan.ok("declare_track", track="SYSTEMS")
    plan.ok("record_waiver", course="PROG-102")
    plan.ok("submit_plan")

    sign_in(page, adviser)
    page.goto(site.url)
    page.get_by_role("link", name="Plans to review: 1").click()
    # The site's own background job checks the plan, and the open page follows.
    expect(page.locator("#students")).to_contain_text("What-ifs that are not granted: 1.")
    page.get_by_role("link", name=student.name).click()

    page.get_by_role("button", name="Grant it").first.click()
    page.get_by_role("button", name="Approve", exact=True).click()
    expect(page.locator("#grants")).to_contain_text("Granted")
    page.get_by_label("A note for the student").fill("Well planned.")
    page.get_by_role("button", name="Approve the plan").click()
    page.get_by_role("button", name="Approve", exact=True).click()
    expect(page.locator("#decision")).to_contain_text("was approved on")
    status = plan.ok("approval_status")
    assert (status.data["submission"], status.data["what_ifs"]) == ("approved", [])
    assert "Well planned." in status.text
