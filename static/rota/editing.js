/** Changing the grid by hand: by drag, by key, or in a cell's dialog. Each change runs an action. */

/** @import { Slot } from "./cells.js" */
import { delegate } from "../handrail/events.js";
import { call, messageOf, on } from "../handrail/page.js";
import { closeChange, openChange, wireChanging } from "./changing.js";
import { CELL, chipFor, chipsOf, slotOf } from "./cells.js";

/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** What is being dragged, or was picked up with X. @type {{what: string, from: Slot} | null} */
let carried = null;
/** The id of the cell whose dialog is open. */
let opened = "";

export function wireEditing() {
  delegate("focusin", CELL, (cell) => {
    for (const other of document.querySelectorAll(`${CELL}[tabindex="0"]`)) other.setAttribute("tabindex", "-1");
    cell.tabIndex = 0;
  });
  delegate("keydown", CELL, (cell, event) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && onKey(cell, event.key)) event.preventDefault();
  });
  delegate("click", CELL, open);
  delegate("click", "#cell [data-do]", (button) => void onButton(button));
  on("refresh", fillDialog);
  // No morph touches these, so a name would outlast the hiding of private fields.
  document.addEventListener("close", () => ["cell-title", "cell-trouble", "cell-answer"].forEach((id) => write(id, "")), true);
  wireDragging();
  wireChanging();
}

function wireDragging() {
  delegate("dragstart", "#grid .chip[data-what]", (chip, event) => {
    pickUp(chip);
    event.dataTransfer.setData("text/plain", chip.dataset.what);
  });
  delegate("dragover", CELL, (_, event) => carried && event.preventDefault());
  delegate("drop", CELL, (cell, event) => {
    event.preventDefault();
    putDown(cell, event.ctrlKey || event.altKey);
  });
  document.addEventListener("dragend", () => pickUp(undefined));
}

/** @param {HTMLTableCellElement} cell @param {string} key @returns {boolean} Whether it is one of ours. */
function onKey(cell, key) {
  const chips = chipsOf(cell);
  const whats = chips.map((chip) => chip.dataset.what ?? "");
  const numbered = /^[1-9]$/.test(key) && choices()[Number(key) - 1]?.dataset.what;
  if (key in STEPS) step(cell, STEPS[key]);
  else if (key === "Enter" || key === " ") open(cell);
  else if (numbered) void toggle(cell, numbered, cell);
  else if (key === "Delete" || key === "Backspace") {
    if (whats.length) void call("edit_roster", { remove: whats.map((what) => slotOf(cell, what)) }, { near: cell });
  }
  // Where a cell holds several, each press takes the next.
  else if (key === "x") pickUp(chips[(chips.findIndex((chip) => chip.matches(".carried")) + 1) % chips.length]);
  else if (key === "v") putDown(cell, false);
  else if (key === "p" && whats.length) void togglePin(cell, whats[0], cell);
  else if (key === "Escape") pickUp(undefined);
  else return false;
  return true;
}

/** @param {HTMLTableCellElement} cell @param {[number, number]} by */
function step(cell, [down, across]) {
  const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
  const next = cell.closest("table")?.rows[row.rowIndex + down]?.cells[cell.cellIndex + across];
  if (next?.matches(CELL)) next.focus();
}

/** @param {HTMLElement | undefined} chip */
function pickUp(chip) {
  document.querySelector("#grid .carried")?.classList.remove("carried");
  const cell = chip?.closest("td");
  const what = chip?.dataset.what;
  carried = cell && what ? { what, from: slotOf(cell, what) } : null;
  chip?.classList.add("carried");
}

/** @param {HTMLElement} cell @param {boolean} copy */
function putDown(cell, copy) {
  if (carried && !chipFor(cell, carried.what)) {
    const edit = { add: [slotOf(cell, carried.what)], remove: copy ? [] : [carried.from] };
    void call("edit_roster", edit, { near: cell });
  }
  pickUp(undefined);
}

/** @param {HTMLElement} cell @param {string} what @param {Element} near */
function toggle(cell, what, near) {
  return call("edit_roster", { [chipFor(cell, what) ? "remove" : "add"]: [slotOf(cell, what)] }, { near });
}

/** @param {HTMLElement} cell @param {string} what @param {Element} near */
function togglePin(cell, what, near) {
  const release = chipFor(cell, what)?.matches(".pinned") ?? false;
  if (release) dialog()?.close(); // The approval card would lie under it.
  return call("pin_shift", { ...slotOf(cell, what), release }, { near: release ? cell : near });
}

function dialog() {
  return /** @type {HTMLDialogElement | null} */ (document.getElementById("cell"));
}

function choices() {
  return [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#cell li[data-what]"))];
}

/** @param {HTMLElement} cell */
function open(cell) {
  opened = cell.id;
  cell.focus();
  say("");
  dialog()?.showModal();
  fillDialog();
}

function fillDialog() {
  const cell = document.getElementById(opened);
  if (!cell || !dialog()?.open) return;
  write("cell-title", cell.dataset.label ?? "");
  write("cell-trouble", cell.title);
  for (const choice of choices()) {
    const chip = chipFor(cell, choice.dataset.what ?? "");
    choice.querySelector("[data-do=toggle]")?.setAttribute("aria-pressed", String(Boolean(chip)));
    choice.querySelector("[data-do=pin]")?.setAttribute("aria-pressed", String(chip?.matches(".pinned") ?? false));
    choice.querySelector("[data-do=why]")?.toggleAttribute("hidden", Boolean(chip));
    choice.querySelector("[data-do=change]")?.toggleAttribute("hidden", !chip);
  }
}

/** @param {HTMLButtonElement} button */
async function onButton(button) {
  const cell = document.getElementById(opened);
  const what = button.closest("li")?.dataset.what;
  if (!cell || !what) return;
  say("");
  closeChange();
  if (button.dataset.do === "change") openChange(cell, what, button);
  else if (button.dataset.do === "toggle") await toggle(cell, what, button);
  else if (button.dataset.do === "pin") await togglePin(cell, what, button);
  else {
    say(dialog()?.dataset.waiting ?? "");
    say(messageOf(await call("why_not", slotOf(cell, what))));
  }
}

/** @param {string} text */
function say(text) {
  write("cell-answer", text);
}

/** @param {string} id @param {string} text */
function write(id, text) {
  const element = document.getElementById(id);
  if (element) element.textContent = text;
}
