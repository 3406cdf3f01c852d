/** @import { Notice, Origin, Progress, Reply, Status } from "./manifest.js" */

/**
 * @typedef {object} Events
 * @property {{tool: string, input: unknown, origin: Origin, reply: Reply}} reply
 * @property {{version: number}} refresh
 * @property {Progress} progress
 * @property {Status} status
 * @property {Notice} notice
 */

const bus = new EventTarget();

/**
 * @template {keyof Events} Name
 * @param {Name} name
 * @param {(detail: Events[Name]) => void} listener
 * @returns {() => void} Stops listening.
 */
export function on(name, listener) {
  const handle = (/** @type {Event} */ event) => listener(/** @type {CustomEvent} */ (event).detail);
  bus.addEventListener(name, handle);
  return () => bus.removeEventListener(name, handle);
}

/**
 * @template {keyof Events} Name
 * @param {Name} name
 * @param {Events[Name]} detail
 */
export function emit(name, detail) {
  bus.dispatchEvent(new CustomEvent(name, { detail }));
}

/**
 * Handle an event on whatever matches `selector`, now or after any morph.
 * @param {string} type
 * @param {string} selector
 * @param {(element: any, event: any) => void} handle
 */
export function delegate(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element) handle(element, event);
  });
}
