/** The form in a cell's dialog that changes one shift's role and times. */

/** @import { Slot } from "./cells.js" */
import { call } from "../handrail/page.js";
import { chipFor, slotOf } from "./cells.js";

/** @typedef {{role: string, roles: string[], start: string, end: string, break_minutes: number}} Edit */

/** The shift that is being changed, and the button to go back to. @type {{slot: Slot, opener: HTMLElement} | null} */
let changing = null;

export function wireChanging() {
  document.addEventListener("submit", (event) => {
    if (event.target !== form()) return;
    event.preventDefault();
    void save();
  });
  document.addEventListener("close", closeChange, true);
}

/** @param {HTMLElement} cell @param {string} what @param {HTMLElement} opener */
export function openChange(cell, what, opener) {
  const stored = chipFor(cell, what)?.dataset.edit;
  if (!stored) return;
  const edit = /** @type {Edit} */ (JSON.parse(stored));
  changing = { slot: slotOf(cell, what), opener };
  const roles = field("role");
  roles.replaceChildren(...edit.roles.map((role) => new Option(role, role, false, role === edit.role)));
  roles.closest("label")?.toggleAttribute("hidden", !edit.roles.length);
  field("start").value = edit.start;
  field("end").value = edit.end;
  field("break_minutes").value = String(edit.break_minutes);
  form()?.querySelector("h3")?.replaceChildren(cell.dataset.shift ? (opener.closest("li")?.querySelector("button")?.textContent ?? "") : what);
  form()?.removeAttribute("hidden");
  field("start").focus();
}

export function closeChange() {
  changing = null;
  form()?.setAttribute("hidden", "");
  form()?.querySelector("h3")?.replaceChildren();
}

async function save() {
  if (!changing) return;
  const { slot, opener } = changing;
  const times = { start: field("start").value, end: field("end").value, break_minutes: Number(field("break_minutes").value) };
  const add = [{ ...slot, ...times, role: field("role").value || null }];
  const reply = await call("edit_roster", { add }, { near: form() ?? opener });
  if (reply.status !== "ok") return;
  closeChange();
  opener.focus();
}

function form() {
  return /** @type {HTMLFormElement | null} */ (document.getElementById("cell-change"));
}

/** @param {string} name */
function field(name) {
  return /** @type {HTMLInputElement | HTMLSelectElement} */ (form()?.elements.namedItem(name));
}
