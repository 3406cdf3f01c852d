/**
 * Making the page match a fresh rendering, without disturbing the person who is using it.
 *
 * htmx 4's morph does not serve: tried in Chromium, it replaced text that was being typed and
 * removed notices that scripts had added. It has no hook before a removal, which the guard for
 * Hangul composition needs.
 */

import { holdsComposition, keepDrafts, restoreDrafts, touchedFields, updateField } from "./fields.js";

/** The elements that may differ from a rendering whose markup is equal. @type {Set<Element>} */
let unsettled = new Set();

/** @param {Element} root @param {Element} fresh */
export function morph(root, fresh) {
  const focused = document.activeElement;
  unsettled = withAncestors([...touchedFields(root), ...root.querySelectorAll("template")]);
  update(root, fresh);
  // An element that went to another parent is a new one, with the same id.
  if (focused?.id && !focused.isConnected) {
    document.getElementById(focused.id)?.focus({ preventScroll: true });
  }
}

/** @param {Node} node @param {Node} fresh */
function update(node, fresh) {
  if (!(node instanceof Element && fresh instanceof Element)) {
    if (node.nodeValue !== fresh.nodeValue) node.nodeValue = fresh.nodeValue;
    return;
  }
  if (node.hasAttribute("data-keep") || fresh.hasAttribute("data-unchanged")) return;
  if (isBeingEdited(node) || (!unsettled.has(node) && node.isEqualNode(fresh))) return;
  if (node instanceof HTMLTemplateElement) node.innerHTML = fresh.innerHTML;
  updateField(node, () => {
    updateAttributes(node, fresh);
    updateChildren(node, fresh);
  });
}

/** @param {Element[]} elements */
function withAncestors(elements) {
  const found = new Set(elements);
  for (const { parentElement } of found) if (parentElement) found.add(parentElement);
  return found;
}

/** @param {Element} element */
function isBeingEdited(element) {
  const editable = element instanceof HTMLElement && element.hasAttribute("contenteditable");
  return editable && element === document.activeElement;
}

/** @param {Element} element @param {Element} fresh */
function updateAttributes(element, fresh) {
  const kept = element.getAttribute("data-keep-attributes")?.split(" ") ?? [];
  // A style can only have come from a script: the content security policy allows no other.
  kept.push("open", "aria-busy", "style");
  for (const { name } of [...element.attributes]) {
    if (!fresh.hasAttribute(name) && !kept.includes(name)) element.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (element.getAttribute(name) !== value && !kept.includes(name)) {
      element.setAttribute(name, value);
    }
  }
}

/** @param {Element} parent @param {Element} fresh */
function updateChildren(parent, fresh) {
  /** @type {Map<string, ChildNode[]>} */
  const unused = new Map();
  for (const child of parent.childNodes) {
    if (child instanceof Element && child.hasAttribute("data-added")) continue;
    const key = keyOf(child);
    if (!unused.get(key)?.push(child)) unused.set(key, [child]);
  }
  const wanted = [...fresh.childNodes].map((child) => {
    const match = unused.get(keyOf(child))?.shift();
    if (match) update(match, child);
    return match ?? restoreDrafts(document.importNode(child, true));
  });
  for (const child of [...unused.values()].flat()) {
    // A form with a field named "remove" has no method of that name.
    if (!holdsComposition(child)) keepDrafts(parent.removeChild(child));
  }
  arrange(parent, wanted);
}

/**
 * Moving an element costs it its focus and scroll position, so others are moved around it.
 * @param {Element} parent
 * @param {ChildNode[]} wanted
 */
function arrange(parent, wanted) {
  let cursor = parent.firstChild;
  for (const node of wanted) {
    const stays =
      node === cursor ||
      (node.parentNode === parent && node.contains(document.activeElement)) ||
      (node instanceof Element && node === nextRendered(cursor));
    if (stays) cursor = node.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}

/** The first element from here on that the server made. @param {ChildNode | null} node */
function nextRendered(node) {
  while (node && !(node instanceof Element && !node.hasAttribute("data-added"))) {
    node = node.nextSibling;
  }
  return node;
}

/** @param {Node} node */
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const isChoice = node.matches("option, [type=checkbox], [type=radio]");
  const names = ["id", "name", "data-tool", ...(isChoice ? ["value"] : [])];
  return [node.nodeName, ...names.map((name) => node.getAttribute(name))].join(" ");
}
