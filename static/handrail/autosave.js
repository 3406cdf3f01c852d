/** Forms that save as the person types. Saves go one at a time, so they land in order. */

import { isLost } from "./calls.js";
import { operate } from "./controls.js";
import { delegate } from "./events.js";
import { byId, manifest } from "./manifest.js";

const PAUSE_MS = 600;
const FORMS = "form[data-autosave]";

/** @type {Set<HTMLFormElement>} */
const waiting = new Set();
/** @type {Set<HTMLFormElement>} */
const refused = new Set();
/** Text that an app's own script has yet to save. @type {Set<unknown>} */
const elsewhere = new Set();
let saving = false;
let timer = 0;

export function wireAutosave() {
  delegate("input", FORMS, (form) => saveLater(form));
  delegate("change", FORMS, () => void saveAll());
  delegate("submit", FORMS, (form, event) => {
    event.preventDefault();
    waiting.add(form);
    void saveAll();
  });
  document.addEventListener("visibilitychange", () => void saveAll());
  document.addEventListener("click", saveBeforeUndo, true);
  window.addEventListener("beforeunload", (event) => {
    if (state() !== "saved") event.preventDefault();
  });
}

/** For a field that is saved by an app's own script. @param {unknown} key @param {boolean} unsaved */
export function markUnsaved(key, unsaved) {
  if (unsaved) elsewhere.add(key);
  else elsewhere.delete(key);
  showState();
}

export function isSaved() {
  return state() === "saved";
}

/** Resolves once all that was typed has been sent and answered. */
export async function saveNow() {
  while (saving) await new Promise((resolve) => setTimeout(resolve, 20));
  await saveAll();
}

/** The last change is then the typing, which the button does not know of yet. @param {Event} event */
async function saveBeforeUndo(event) {
  if (!(event.target instanceof Element && event.target.closest("#undo")) || state() !== "saving") return;
  event.stopImmediatePropagation();
  await saveNow();
  if (isSaved()) byId("undo").click();
}

/** @param {HTMLFormElement} form */
function saveLater(form) {
  waiting.add(form);
  clearTimeout(timer);
  timer = setTimeout(saveAll, PAUSE_MS);
  showState();
}

async function saveAll() {
  if (saving || !waiting.size) return;
  saving = true;
  try {
    for (const form of [...waiting]) {
      waiting.delete(form);
      const reply = await operate(form);
      if (reply.status === "ok") refused.delete(form);
      else refused.add(form);
      if (isLost(reply)) waiting.add(form);
    }
  } finally {
    saving = false;
  }
  for (const form of waiting) saveLater(form);
  showState();
}

function state() {
  if (elsewhere.size || [...refused].some((form) => form.isConnected)) return "unsaved";
  return saving || waiting.size ? "saving" : "saved";
}

function showState() {
  const [label, text] = [byId("save-state"), manifest.words[state()]];
  if (label.textContent !== text) label.textContent = text;
}
