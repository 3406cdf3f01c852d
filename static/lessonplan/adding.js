/**
 * The boxes that add lines. Enter adds what is in one, and so does leaving it or the page.
 * A blank box of the school's form is filled in the same way, except that Enter breaks a line.
 *
 * Enter that is pressed while a syllable is composing first belongs to the input method. Some
 * systems then send a second Enter and some do not, so the line is added when the composition
 * ends, and any second Enter finds the box empty.
 */

import { markUnsaved } from "../handrail/autosave.js";
import { call } from "../handrail/page.js";

/** Some on-screen keyboards never end a composition by themselves. */
const COMMIT_AFTER_MS = 1500;
const MAX_LINES_A_CALL = 100;
const BOXES = "form[data-add] textarea";

/** @type {EventTarget | null} */
let composing = null;
/** @type {{box: HTMLTextAreaElement, timer: number} | null} */
let waiting = null;
/** Lines are sent one at a time, so that they land in the order typed. */
let queue = Promise.resolve();
let sending = 0;

export function wireAdding() {
  document.addEventListener("compositionstart", ({ target }) => (composing = target));
  document.addEventListener("compositionend", () => {
    composing = null;
    if (!waiting) return;
    const { box, timer } = waiting;
    waiting = null;
    clearTimeout(timer);
    // Browsers differ on whether the last syllable arrives before this event or after it.
    setTimeout(() => add(box));
  });
  document.addEventListener("keydown", (event) => {
    const box = boxOf(event.target);
    const isEnter = event.key === "Enter" || /^(Numpad)?Enter$/.test(event.code);
    if (!box || box !== event.target || !isEnter || event.shiftKey || isOwnBox(box)) return;
    if (event.isComposing) return addOnceComposed(box);
    event.preventDefault();
    add(box);
  });
  // An on-screen keyboard may send no key, and only ask for a line break.
  let shift = false;
  document.addEventListener("keydown", ({ shiftKey }) => (shift = shiftKey));
  document.addEventListener("beforeinput", (event) => {
    const box = boxOf(event.target);
    if (!box || shift || isOwnBox(box) || event.inputType !== "insertLineBreak") return;
    event.preventDefault();
    add(box);
  });
  document.addEventListener("input", ({ target }) => boxOf(target) && showState());
  document.addEventListener("focusout", ({ target }) => {
    const box = boxOf(target);
    if (box) add(box);
  });
  document.addEventListener("visibilitychange", addAll);
  window.addEventListener("beforeunload", () => void addAll());
  document.addEventListener("submit", (event) => {
    const box = boxOf(event.target);
    if (!box) return;
    event.preventDefault();
    add(box);
  });
}

/** Resolves once what was in any box has been sent and answered. */
export function addAll() {
  boxes().forEach(add);
  return queue;
}

function boxes() {
  return /** @type {HTMLTextAreaElement[]} */ ([...document.querySelectorAll(BOXES)]);
}

function showState() {
  markUnsaved(BOXES, sending > 0 || boxes().some(isWrittenIn));
}

/** A table's box starts with its header in it. @param {HTMLTextAreaElement} box */
function isWrittenIn(box) {
  return Boolean(box.value.trim()) && box.value !== box.defaultValue;
}

/** @param {HTMLTextAreaElement} box */
function isOwnBox(box) {
  return box.form?.dataset.box !== undefined;
}

/** @param {EventTarget | null} target */
function boxOf(target) {
  return target instanceof Element ? target.closest("form[data-add]")?.querySelector("textarea") : null;
}

/** @param {HTMLTextAreaElement} box */
function addOnceComposed(box) {
  const commit = () => {
    box.blur();
    box.focus();
  };
  waiting ??= { box, timer: setTimeout(commit, COMMIT_AFTER_MS) };
}

/** @param {HTMLTextAreaElement} box */
function add(box) {
  if (composing === box) return addOnceComposed(box);
  const form = /** @type {HTMLFormElement} */ (box.form);
  const { add: section, stage, box: name } = form.dataset;
  if (!isWrittenIn(box)) return;
  // An activity has several lines. In any other section, each is a line of its own.
  const lines = box.value.replace(/\n$/, "").split("\n");
  box.value = box.defaultValue;
  sending += 1;
  queue = queue.then(async () => {
    while (lines.length) {
      const some = stage || name ? [...lines] : lines.slice(0, MAX_LINES_A_CALL);
      const [text, near] = [some.join("\n"), { near: form }];
      let reply;
      if (name) reply = await call("fill_form_box", { box: name, text }, near);
      else if (stage) reply = await call("add_activity", { stage, content: text }, near);
      else reply = await call("update_section", { section, lines: some, append: true }, near);
      if (reply.status === "ok") lines.splice(0, some.length);
      else giveBack(box, lines.splice(0).join("\n"));
    }
    sending -= 1;
    showState();
  });
}

/** @param {HTMLTextAreaElement} box @param {string} text */
function giveBack(box, text) {
  if (composing === box) {
    box.addEventListener("compositionend", () => setTimeout(giveBack, 0, box, text), { once: true });
    return;
  }
  box.value = isWrittenIn(box) ? `${text}\n${box.value}` : text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}
