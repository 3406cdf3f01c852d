/** Forms and buttons that name a tool. */

/** @import { Reply } from "./manifest.js" */
import { run } from "./calls.js";
import { delegate, on } from "./events.js";
import { sending } from "./fields.js";
import { shown, version } from "./live.js";
import { manifest } from "./manifest.js";
import { clearReply, showReply } from "./replies.js";
import { readForm } from "./values.js";

/**
 * For a form with `data-if-match`, the version at which the person began to type. The version on
 * show will not do: a morph moves it on, while their text still rests on what they saw before.
 * @type {Map<Element, number>}
 */
const begunAt = new Map();

/**
 * Run a tool as the page, through any job or approval. It resolves once the page shows the result.
 * @param {string} tool
 * @param {Record<string, unknown>} [input]
 * @param {{near?: Element, ifMatch?: number, signal?: AbortSignal}} [options]
 *   A refusal is shown beside `near`. With `ifMatch`, a write on any other version is refused.
 * @returns {Promise<Reply>}
 */
export async function call(tool, input = {}, { near, ifMatch, signal } = {}) {
  const where = near?.getBoundingClientRect();
  if (near) clearReply(near);
  const reply = await run(tool, input, "page", { ifMatch, signal });
  await shown();
  if (near && reply.status !== "ok") showReply(near, reply, { where });
  return reply;
}

/**
 * Run the tool that a form or a button names, and show what came of it.
 * @param {HTMLElement} control
 * @param {HTMLButtonElement | null} [submitter]
 */
export async function operate(control, submitter) {
  const { tool = "", arguments: fixed, ifMatch, inspector, autosave } = control.dataset;
  const action = manifest.actions[tool];
  const form = control instanceof HTMLFormElement ? control : null;
  const whole = inspector !== undefined;
  const where = control.getBoundingClientRect();
  const options = { ifMatch: ifMatch === undefined ? undefined : (begunAt.get(control) ?? version()) };
  const saved = form && sending(form);
  const schema = action?.formSchema ?? action?.inputSchema ?? {};
  const typed = form && (await readForm(form, schema, submitter));
  const input = { ...typed, ...JSON.parse(fixed || "{}") };

  const reply = await run(tool, input, whole ? "inspector" : "page", options);
  // Once they have been told, sending it again is their own decision.
  if (reply.data?.faults?.[0]?.rule === "stale_version") begunAt.delete(control);
  const reads = action?.annotations.readOnlyHint;
  if (saved && reply.status === "ok" && !reads && !whole) {
    const untouched = saved();
    if (untouched) begunAt.delete(control);
    await shown();
    const keeps = autosave !== undefined || "noReset" in control.dataset;
    if (untouched && saved() && !keeps) HTMLFormElement.prototype.reset.call(form);
  }
  await shown();
  const wanted = "showReply" in control.dataset || (reads && !("quiet" in control.dataset));
  if (reply.status !== "ok" || whole || wanted) showReply(control, reply, { whole, where });
  else clearReply(control);
  return reply;
}

export function wireControls() {
  ignoreRepeats();
  delegate("input", "form[data-if-match]", (form) => {
    if (!begunAt.has(form)) begunAt.set(form, version());
  });
  on("reply", ({ tool, origin, reply }) => {
    const wrote = reply.status === "ok" && !manifest.actions[tool]?.annotations.readOnlyHint;
    if (origin !== "page" || !wrote) return;
    // What the person did themselves, on this page, does not make their text stale.
    for (const [form, begun] of begunAt) if (reply.version === begun + 1) begunAt.set(form, begun + 1);
  });
  delegate("submit", "form[data-tool]:not([data-autosave])", (form, event) => {
    event.preventDefault();
    void press(form, event.submitter);
  });
  delegate("click", "button[data-tool]", (button, event) => {
    event.preventDefault();
    void press(button);
  });
}

/**
 * A second press does nothing until the first has ended. Disabling it would take its focus away.
 * @param {HTMLElement} control
 * @param {HTMLButtonElement | null} [submitter]
 */
async function press(control, submitter) {
  if (control.hasAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", "true");
  clearReply(control);
  try {
    await operate(control, submitter);
  } finally {
    control.removeAttribute("aria-busy");
  }
}

/**
 * A double click, or Enter held down, is one press. Its first call may have ended by the time of
 * the second, and the page may have put another button under the pointer.
 */
function ignoreRepeats() {
  /** @param {Event} event @param {string} selector */
  const ignore = (event, selector) => {
    if (!(event.target instanceof Element && event.target.closest(selector))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("click", (event) => event.detail > 1 && ignore(event, "button"), true);
  addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && ignore(event, "button, input"),
    true,
  );
}
