"""Approving a card as a person does once an agent has called from their browser."""

from playwright.sync_api import expect

from tests.site import PASSWORD


def approve_with_password(page):
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Confirm that it is you").first.click()
    tab = opened.value
    tab.get_by_label("Your password").fill(PASSWORD)
    tab.get_by_role("button", name="Approve").click()
    expect(tab.get_by_text("Approved by a password")).to_be_visible()
    tab.close()
    page.bring_to_front()
