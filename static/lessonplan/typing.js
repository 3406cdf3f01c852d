/**
 * Each save says which text the typing began from, so that the server can tell when it would
 * overwrite an edit that the teacher never saw, and keep both.
 */

import { on } from "../handrail/page.js";

/** Boxes with typing that the server has not yet confirmed. @type {WeakSet<EventTarget>} */
const typedIn = new WeakSet();

export function trackBases() {
  document.addEventListener("input", ({ target }) => target && typedIn.add(target));
  on("refresh", () => {
    for (const box of document.querySelectorAll(".box:has(form)")) {
      const { field, base } = partsOf(box);
      if (!typedIn.has(field)) base.value = field.value;
    }
  });
  on("reply", ({ tool, input, reply }) => {
    if (tool !== "write_field" || reply.status !== "ok") return;
    const sent = /** @type {{line: number, field: string, turn?: number, text: string}} */ (input);
    const box = document.getElementById(`box-${sent.line}-${sent.field}${sent.turn ? `-${sent.turn}` : ""}`);
    if (!box) return;
    const { field, base } = partsOf(box);
    base.value = sent.text;
    if (field.value === sent.text) typedIn.delete(field);
  });
}

/** @param {Element} box */
function partsOf(box) {
  return {
    field: /** @type {HTMLTextAreaElement} */ (box.querySelector("[name=text]")),
    base: /** @type {HTMLInputElement} */ (box.querySelector("[name=base]")),
  };
}
