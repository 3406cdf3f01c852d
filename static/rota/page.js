import { delegate } from "../handrail/events.js";
import { wireChart } from "./chart.js";
import { wireEditing } from "./editing.js";
import { wireFilling } from "./filling.js";
import { wireImporting } from "./importing.js";
import { wireOffers } from "./offers.js";
import { wirePrivate } from "./private.js";

wirePrivate();
wireEditing();
wireFilling();
wireChart();
wireOffers();
wireImporting();
delegate("click", "[data-print]", () => print());
// One form serves a preview and the import, so that the file is chosen only once.
delegate("click", "button[data-runs]", (button) => (button.form.dataset.tool = button.dataset.runs));

const zone = document.querySelector("[data-own-zone]");
if (zone instanceof HTMLInputElement && !zone.value) {
  zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
  zone.dispatchEvent(new Event("input", { bubbles: true }));
}
