"""Making a journey that was written for a pointer with the keyboard alone."""

from playwright.sync_api import Locator

MAX_KEYS = 400
NEXT_KEY = """(target) => {
  if (!target.isConnected) return "gone";
  const goal = target.closest("a, button, summary, input, select, textarea, [tabindex]") ?? target;
  const here = document.activeElement;
  if (goal === here) return null;
  const isRadio = goal.type === "radio";
  if (isRadio && here.name === goal.name && here.form === goal.form) return "ArrowDown";
  const isBehind = here.compareDocumentPosition(goal) & Node.DOCUMENT_POSITION_PRECEDING;
  return isBehind ? "Shift+Tab" : "Tab";
}"""


def reach(control, most=MAX_KEYS):
    """Go to it by Tab, or within a group of radio buttons by the arrows."""
    control.wait_for()
    target = control.element_handle()  # Finding it by its role again after each key is slow.
    for _ in range(most):
        if not (key := target.evaluate(NEXT_KEY)):
            return
        if key == "gone":
            target = control.element_handle()
        else:
            control.page.keyboard.press(key)
    raise AssertionError(f"The keyboard does not reach {control}")


def click(control):
    reach(control)
    control.press("Enter")


def check(control):
    reach(control)
    if not control.is_checked():
        control.press("Space")


def take_the_pointer_away(monkeypatch):
    def once_reached(enter):
        return lambda field, *args, **options: reach(field) or enter(field, *args, **options)

    monkeypatch.setattr(Locator, "click", click)
    monkeypatch.setattr(Locator, "check", check)
    monkeypatch.delattr(Locator, "drag_to")
    for name in ("fill", "select_option", "set_input_files"):
        monkeypatch.setattr(Locator, name, once_reached(getattr(Locator, name)))
