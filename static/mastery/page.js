/** A learner's page. Every rule is the server's: this only scrolls, counts down and plays. */

import { delegate } from "../handrail/events.js";
import { shown } from "../handrail/live.js";
import { byId } from "../handrail/manifest.js";
import { call, on } from "../handrail/page.js";
import { wireDebrief } from "./debrief.js";
import { wirePaper } from "./paper.js";

/** @param {string} id */
function reveal(id) {
  const paragraph = document.getElementById(id);
  paragraph?.closest("details")?.setAttribute("open", "");
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  paragraph?.scrollIntoView({ block: "center", behavior: calm ? "auto" : "smooth" });
  return paragraph;
}

/** The record says where to look, so an agent that is not in this browser can point too. */
function followPointer() {
  const pointer = () => document.getElementById("pointer")?.dataset ?? {};
  let seen = Number(pointer().version ?? 0);
  on("refresh", () => {
    const { anchor, version, stay } = pointer();
    if (!(Number(version) > seen)) return;
    seen = Number(version);
    if (!reveal(`p-${anchor}`) && stay === undefined) location.assign(`${location.pathname}#p-${anchor}`);
  });
  const followLink = () => location.hash && reveal(decodeURIComponent(location.hash.slice(1)));
  addEventListener("hashchange", followLink);
  followLink();
}

/** @param {unknown} record */
function save(record) {
  const file = new Blob([JSON.stringify(record, null, 2)], { type: "application/json" });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: "mastery-record.json" }).click();
}

/** The site keeps only its hash, so the page holds it until it is left. @param {string | null} url */
function showCalendar(url) {
  byId("calendar-address").textContent = url;
  byId("calendar-shown").hidden = !url;
}

/** @param {HTMLElement} button */
function move(button) {
  const step = /** @type {HTMLElement} */ (button.closest("li"));
  // The neighbour moves, so that the button keeps its focus.
  if (button.dataset.move === "up") step.after(step.previousElementSibling ?? "");
  else step.before(step.nextElementSibling ?? "");
}

/** Where the keyboard goes on from, when a call has taken away the control that made it. */
const ONWARD = new Map([
  ["get_current_question", "#practice form"],
  ["get_hint", "#practice form[tabindex], #onward button"],
  ["submit_answer", "#practice form[tabindex], #onward button"],
  ["answer_item", "#done button"],
  ["submit_exam", "#player button, #verdict"],
  ["advance_module", "#player button, #verdict"],
]);

/** @param {string} tool */
async function keepFocus(tool) {
  const selector = ONWARD.get(tool);
  if (!selector) return;
  await shown();
  const onward = document.querySelector(selector);
  // After a miss the page is scrolling to the lesson, which the focus must not undo.
  if (onward instanceof HTMLElement) onward.focus({ preventScroll: tool === "submit_answer" });
}

followPointer();
wirePaper();
wireDebrief();
delegate("click", "[data-move]", move);
delegate("click", "[data-closes]", (button) => button.closest("dialog").close());
delegate("click", "[data-opens]", (button) => {
  /** @type {HTMLDialogElement} */ (document.getElementById(button.dataset.opens)).showModal();
});

on("reply", ({ tool, origin, reply }) => {
  if (origin !== "page") return;
  if (reply.data?.faults?.[0]?.rule === "cancelled") void call("get_current_question");
  if (reply.status !== "ok") return;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  void keepFocus(tool);
  if (tool === "export_record") save(reply.data);
  if (tool === "set_calendar_feed") showCalendar(reply.data.url);
  if (tool === "prescribe_drill") void call("get_current_question");
  if (tool === "erase_record" && reply.data.scope === "everything") location.assign("/");
});
