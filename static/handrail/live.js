/** Keeping the page current, by short polls. No request is ever held open. */

/** @import { PollResult } from "./manifest.js" */
import { emit } from "./events.js";
import { byId, manifest } from "./manifest.js";
import { morph } from "./morph.js";

const POLL_MS = { working: 500, hidden: 5000 };
const TIMEOUT_MS = 30_000;

const root = byId("live");
const siblings = new BroadcastChannel(manifest.live);
let latest = manifest.poll;
let holds = 0;
let owed = false;
let writes = 0;
let timer = 0;
let rendering = Promise.resolve();

const poll = oneAtATime(async () => {
  const result = await get(manifest.live, (response) => response.json());
  if (result) onPoll(result);
  schedule();
});

const render = oneAtATime(async () => {
  if (holds) return void (owed = true);
  const before = writes;
  const html = await get(location.href, (response) => response.text());
  if (!html) return;
  // A rendering from before this tab's last write would put old text back in its fields.
  owed = holds > 0 || writes !== before;
  if (owed) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  const fresh = page.getElementById("live");
  if (!fresh) return showConnection("shut-out");
  document.title = page.title;
  morph(root, fresh);
  /** @type {any} */ (window).htmx?.process(root);
  emit("refresh", { version: version() });
});

/** The document's version, as the page shows it. */
export function version() {
  return Number(root.dataset.version);
}

/** Fetch the page again, and morph it in. */
export function refresh() {
  return (rendering = render());
}

/** Resolves once the page shows what the last poll found, unless morphing is on hold. */
export function shown() {
  return rendering;
}

/** Something has changed: look now, and have the browser's other tabs look too. */
export function changed() {
  siblings.postMessage("changed");
  return poll();
}

/** A field's text was just saved, so any rendering that is on its way is out of date. */
export function noteWrite() {
  writes += 1;
}

/** Put off morphing until the returned function is called. */
export function hold() {
  let held = true;
  holds += 1;
  return () => {
    if (held) holds -= 1;
    held = false;
    if (owed && !holds) void refresh();
  };
}

export function keepCurrent() {
  siblings.onmessage = () => void poll();
  document.addEventListener("visibilitychange", () => document.hidden || poll());
  window.addEventListener("online", () => void poll());
  holdWhileDragging();
  onPoll(latest);
  schedule();
}

/** From the press on, since a drag takes whatever lies under the pointer when it first moves. */
function holdWhileDragging() {
  holdBetween("pointerdown", ["pointerup", "pointercancel"]);
  holdBetween("dragstart", ["dragend", "drop", "pointerdown"]);
}

/** @param {string} start @param {string[]} ends */
function holdBetween(start, ends) {
  let release = () => {};
  for (const end of ends) document.addEventListener(end, () => release(), { capture: true });
  document.addEventListener(start, (event) => {
    release();
    const draggable = event.target instanceof Element && event.target.closest("[draggable=true]");
    const primary = event instanceof MouseEvent && event.button === 0;
    if (draggable && primary && !event.defaultPrevented) release = hold();
  });
}

/** @param {PollResult} result */
function onPoll(result) {
  latest = result;
  emit("poll", result);
  for (const job of result.jobs) emit("progress", job);
  if (owed || result.mark !== root.dataset.mark) void refresh();
}

function schedule() {
  const visible = latest.jobs.length ? POLL_MS.working : 1000 * latest.pause;
  clearTimeout(timer);
  timer = setTimeout(poll, document.hidden ? Math.max(POLL_MS.hidden, visible) : visible);
}

/**
 * @template T
 * @param {string} url
 * @param {(response: Response) => Promise<T>} read
 * @returns {Promise<T | undefined>} Nothing if it failed, which the page then says.
 */
async function get(url, read) {
  try {
    const headers = { "Handrail-Refresh": "true" };
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (!response.ok) return void showConnection(response.status < 500 ? "shut-out" : "offline");
    const value = await read(response);
    showConnection("fine");
    return value;
  } catch {
    showConnection("offline");
  }
}

/** @param {"fine" | "offline" | "shut-out"} state */
function showConnection(state) {
  for (const notice of byId("connection").querySelectorAll("p")) {
    notice.hidden = notice.dataset.when !== state;
  }
}

/**
 * Runs never overlap. All who ask during one run share the next.
 * @param {() => Promise<void>} work
 */
export function oneAtATime(work) {
  let running = Promise.resolve();
  /** @type {Promise<void> | null} */
  let waiting = null;
  return () => {
    waiting ??= running.then(() => {
      waiting = null;
      return (running = work().catch(reportError));
    });
    return waiting;
  };
}
