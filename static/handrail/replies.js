/** Showing a reply next to the control that asked for it. */

/** @import { Message, Reply } from "./manifest.js" */
import { fieldsOf } from "./fields.js";
import { byId, manifest } from "./manifest.js";

const GAP = 8;

/** What takes each control's last reply off the page. @type {WeakMap<Element, (() => void)[]>} */
const removers = new WeakMap();
let errorsShown = 0;

/** @param {Element} control */
export function clearReply(control) {
  for (const remove of removers.get(control) ?? []) remove();
  removers.delete(control);
}

/** A reply to one of the page's own calls, in a person's words. @param {Reply} reply */
export function messageOf(reply) {
  return (reply.messages ?? [{ text: reply.text }]).map(labelled).join("\n");
}

/**
 * An error stands beside its field. The rest goes inside a form; beside anything else it floats,
 * so as not to disturb a grid or a row.
 * @param {Element} control
 * @param {Reply} reply
 * @param {{whole?: boolean, where?: DOMRect}} [options]
 *   `whole` shows it as an agent gets it. `where` is used if the control has left the page.
 */
export function showReply(control, reply, { whole = false, where } = {}) {
  clearReply(control);
  const inForm = control instanceof HTMLFormElement && control.isConnected && control.offsetHeight > 0;
  const remove = [];
  const lines = [];
  for (const message of (!whole && reply.messages) || [{ text: reply.text }]) {
    const field = inForm && message.field && fieldNamed(control, message.field);
    if (field) remove.push(showError(field, message.text));
    else lines.push(labelled(message));
  }
  removers.set(control, remove);
  const scrolls = !control.hasAttribute("data-autosave");
  if (scrolls) control.querySelector(".field-error")?.scrollIntoView({ block: "nearest" });
  if (!lines.length) return;

  const notice = build(reply, [...new Set(lines)], whole);
  remove.push(() => notice.remove());
  if (inForm) {
    control.appendChild(notice); // A field named "append" would hide the other method.
    if (scrolls) notice.scrollIntoView({ block: "nearest" });
    return;
  }
  notice.popover = "auto";
  notice.addEventListener("toggle", () => notice.matches(":popover-open") || notice.remove());
  (control.closest("dialog[open]") ?? (whole ? byId("panel") : document.body)).append(notice);
  notice.showPopover();
  place(notice, control.isConnected || !where ? control.getBoundingClientRect() : where);
}

/** @param {Message} message */
function labelled({ text, label }) {
  return label ? `${label}: ${text}` : text;
}

/**
 * The visible field with that name. An item of a list is typed in the list's own field.
 * @param {HTMLFormElement} form @param {string} name
 */
function fieldNamed(form, name) {
  const names = [name, name.replace(/\.\d+$/, "")];
  const usable = fieldsOf(form).filter((field) => field.checkVisibility() && !field.matches(":disabled"));
  return usable.findLast((field) => names.includes(field.name));
}

/** @param {HTMLElement} field @param {string} text @returns {() => void} What removes it. */
function showError(field, text) {
  const error = make("p", text, "field-error");
  error.id = `field-error-${++errorsShown}`;
  error.setAttribute("role", "alert");
  error.dataset.added = "";
  // Inside the label it would become part of the field's name.
  (field.closest("label") ?? field).after(error);
  const marks = { "aria-invalid": "true", "aria-errormessage": error.id };
  const kept = field.dataset.keepAttributes ?? "";
  for (const [name, value] of Object.entries(marks)) field.setAttribute(name, value);
  field.dataset.keepAttributes = `${kept} ${Object.keys(marks).join(" ")} data-keep-attributes`;
  return () => {
    error.remove();
    for (const name of Object.keys(marks)) field.removeAttribute(name);
    field.dataset.keepAttributes = kept;
  };
}

/** @param {Reply} reply @param {string[]} lines @param {boolean} whole */
function build(reply, lines, whole) {
  const failed = reply.status === "refused" || reply.status === "invalid";
  const notice = make("div", "", `notice reply ${reply.status}`);
  notice.setAttribute("role", failed ? "alert" : "status");
  notice.dataset.added = "";
  notice.append(...lines.map(paragraph));
  if (whole) {
    const details = make("details", "");
    details.append(make("summary", "JSON"), make("pre", JSON.stringify(reply, null, 2)));
    notice.append(details);
  }
  const close = make("button", "×", "quiet small");
  close.setAttribute("type", "button");
  close.setAttribute("aria-label", manifest.words.close);
  close.addEventListener("click", () => notice.remove());
  notice.append(close);
  return notice;
}

/** Replies put names between backticks. @param {string} text */
function paragraph(text) {
  const element = make("p", "");
  element.append(...text.split(/`([^`\n]+)`/).map((part, i) => (i % 2 ? make("code", part) : part)));
  return element;
}

/** @param {string} tag @param {string} text */
function make(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** Below the control where there is room, and otherwise above. @param {HTMLElement} notice @param {DOMRect} anchor */
function place(notice, anchor) {
  const { width, height } = notice.getBoundingClientRect();
  const fitsBelow = anchor.bottom + height + 2 * GAP < innerHeight;
  const top = fitsBelow ? anchor.bottom + GAP : Math.min(anchor.top, innerHeight) - height - GAP;
  notice.style.top = `${Math.max(GAP, top)}px`;
  notice.style.left = `${Math.max(GAP, Math.min(anchor.left, innerWidth - width - GAP))}px`;
}
