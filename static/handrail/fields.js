/** Whose value a field shows after a morph: the person's until it is saved, then the server's. */

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */

/** Fields that hold something which the server has not been given. @type {WeakSet<EventTarget>} */
const unsaved = new WeakSet();
/** Unsaved text from forms that a morph took away, by form and field. @type {Map<string, string>} */
const drafts = new Map();
/** @type {EventTarget | null} */
let composing = null;

/** @param {() => void} catchUp Called when a field that morphs had to pass over is free again. */
export function watchFields(catchUp) {
  const capture = { capture: true };
  document.addEventListener("input", ({ target }) => target && unsaved.add(target), capture);
  document.addEventListener("compositionstart", ({ target }) => (composing = target), capture);
  document.addEventListener("compositionend", () => (composing = null), capture);
  document.addEventListener("focusout", ({ target }) => {
    if (target instanceof HTMLElement && target.isContentEditable) catchUp();
  });
  document.addEventListener("reset", ({ target }) => {
    if (target instanceof HTMLFormElement) fieldsOf(target).forEach((f) => unsaved.delete(f));
  });
}

/**
 * Note what a form holds as it is sent.
 * @param {HTMLFormElement} form
 * @returns {() => boolean} Call it once that is saved. It says whether nothing was typed since.
 */
export function sending(form) {
  const sent = fieldsOf(form).map((field) => ({ field, value: held(field) }));
  return () => {
    const same = sent.filter(({ field, value }) => held(field) === value);
    for (const { field } of same) unsaved.delete(field);
    return same.length === sent.length;
  };
}

/** Taking this node off the page would cut a syllable in two. @param {Node} node */
export function holdsComposition(node) {
  return composing instanceof Node && node.contains(composing);
}

/** A form can go for a while through someone else's change. @param {Node} removed */
export function keepDrafts(removed) {
  for (const [key, box] of textBoxes(removed)) if (unsaved.has(box)) drafts.set(key, box.value);
}

/** @template {Node} T @param {T} added */
export function restoreDrafts(added) {
  for (const [key, box] of drafts.size ? textBoxes(added) : []) {
    const text = drafts.get(key);
    if (text === undefined) continue;
    drafts.delete(key);
    box.value = text;
    unsaved.add(box);
  }
  return added;
}

/** Those that are saved by a button, in forms that have an id. @param {Node} node */
function textBoxes(node) {
  const typed = "textarea, input:not([type=checkbox], [type=radio], [type=file], [type=hidden], [type=password])";
  const boxes = node instanceof Element ? node.querySelectorAll(typed) : [];
  return [...boxes].filter(isField).flatMap((box) => {
    const id = box.closest("form:not([data-autosave])")?.getAttribute("id");
    return id ? [/** @type {const} */ ([`${id} ${box.name}`, box])] : [];
  });
}

/** Those that hold something other than their markup says, or have yet to be saved. @param {Element} root */
export function touchedFields(root) {
  return [...root.querySelectorAll("input, textarea, select")].filter(isField).filter((field) => {
    if (unsaved.has(field)) return true;
    if (field instanceof HTMLSelectElement) return [...field.options].some((o) => o.selected !== o.defaultSelected);
    const ticks = field instanceof HTMLInputElement && isChoice(field);
    return ticks ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
  });
}

/** @param {Element} element @param {() => void} updateMarkup */
export function updateField(element, updateMarkup) {
  if (!isField(element) || element.type === "hidden" || element.type === "file") updateMarkup();
  else if (element instanceof HTMLSelectElement) updateSelect(element, updateMarkup);
  else if (isChoice(element)) updateChoice(/** @type {HTMLInputElement} */ (element), updateMarkup);
  else updateText(element, updateMarkup);
}

/** @param {HTMLSelectElement} select @param {() => void} updateMarkup */
function updateSelect(select, updateMarkup) {
  const chosen = [...select.selectedOptions];
  updateMarkup();
  for (const option of select.options) {
    const selected = unsaved.has(select) ? chosen.includes(option) : option.defaultSelected;
    if (option.selected !== selected) option.selected = selected;
  }
}

/** @param {HTMLInputElement} input @param {() => void} updateMarkup */
function updateChoice(input, updateMarkup) {
  // Choosing one radio button is an edit of them all.
  const peers = input.type === "radio" ? [...document.getElementsByName(input.name)] : [input];
  const group = /** @type {HTMLInputElement[]} */ (peers).filter((each) => each.form === input.form);
  const { checked } = input;
  const edited = group.some((each) => unsaved.has(each));
  if (edited) input.checked = checked; // Once assigned, it no longer follows its attribute.
  updateMarkup();
  if (!edited) input.checked = input.defaultChecked;
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field @param {() => void} updateMarkup */
function updateText(field, updateMarkup) {
  if (field === composing) return;
  const { value, defaultValue, selectionStart, selectionEnd } = field;
  const focused = field === document.activeElement;
  updateMarkup();
  const fresh = field.defaultValue.replaceAll("\r\n", "\n");
  if (fresh === value) return void unsaved.delete(field);
  if (unsaved.has(field)) return;
  // While they type, a server that trims or tidies their text must not take it from under them.
  if (focused && (field.defaultValue === defaultValue || fresh === value.trim())) return;
  field.value = fresh;
  if (focused && selectionStart !== null) field.setSelectionRange(selectionStart, selectionEnd);
}

/** @param {HTMLFormElement} form */
export function fieldsOf(form) {
  // `form.elements` would be hidden by a field that is named "elements".
  const elements = Reflect.get(HTMLFormElement.prototype, "elements", form);
  return [...elements].filter(isField);
}

/** @param {Element} element @returns {element is Field} */
function isField(element) {
  return element.matches("input, textarea, select");
}

/** @param {Field} field */
export function isChoice(field) {
  return field.type === "checkbox" || field.type === "radio";
}

/** On a slow line a person may type before any script listens. Tell the listeners now. */
export function noticeEarlyTyping() {
  const field = document.activeElement;
  const takesText = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (takesText && !isChoice(field) && field.value !== field.defaultValue) {
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

/** @param {Field} field */
function held(field) {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map((o) => o.value).join();
  return field instanceof HTMLInputElement && isChoice(field) ? field.checked : field.value;
}
