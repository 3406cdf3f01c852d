/** A plan's page: docs/students/plan-page.md. */

import { delegate } from "../handrail/events.js";
import { call, on, refresh } from "../handrail/page.js";
import { go, wireAddress } from "./address.js";
import { wireAsks } from "./asks.js";
import { wireMoving } from "./moving.js";

/** Where each tool's answer appears, which may be off screen. @type {Record<string, string>} */
const PLACES = { what_this_closes: "answer", compare_options: "options", share_plan: "share-link" };

wireAddress();
wireAsks();
wireMoving();

on("reply", async ({ tool, reply }) => {
  if (reply.status !== "ok" || !(tool in PLACES)) return;
  await refresh();
  const place = document.getElementById(PLACES[tool]);
  place?.scrollIntoView({ block: "nearest" });
  if (place instanceof HTMLInputElement) place.select();
});

// A way out may take several calls.
delegate("click", "button[data-calls]", async (button) => {
  if (button.hasAttribute("aria-busy")) return;
  button.setAttribute("aria-busy", "true");
  for (const [tool, input] of JSON.parse(button.dataset.calls)) {
    const reply = await call(tool, input, { near: button });
    if (reply.status !== "ok" && !reply.data?.batch) break;
  }
  button.removeAttribute("aria-busy");
});

delegate("click", "button[data-print]", async (button) => {
  await go(button.dataset.print);
  print();
  // Grades print when they are asked for, and not the next time too.
  if ("once" in button.dataset) await go("?view=record");
});

// One form serves the preview and the import, so that the transcript is given only once.
delegate("click", "button[data-runs]", ({ form, dataset }) => {
  const usual = form.dataset.tool;
  form.dataset.tool = dataset.runs;
  // A refresh would replace a form whose tool has changed, and lose what was pasted into it.
  setTimeout(() => (form.dataset.tool = usual));
});
