/** Keeping the page current. The stream says when to look, and only what differs is fetched. */

/** @import { Notice, Status } from "./manifest.js" */
import { emit } from "./events.js";
import { byId, manifest } from "./manifest.js";
import { morph } from "./morph.js";
import { listen } from "./stream.js";
import { oneAtATime } from "./serial.js";

const TIMEOUT_MS = 30_000;
const RETRY_MS = { first: 1000, slowest: 15_000 };
/** A tab that is out of view still offers tools, so it looks, but no more often than this. */
const HIDDEN_MS = 5000;
/** How long a page that has sent a plain form expects to be left. */
const LEAVING_MS = 3000;

const root = byId("live");
/** What the last whole rendering was made from. */
let rendered = basisOf(document);
let latest = rendered.status;
/** Requests are numbered as they start, so that a slow answer cannot undo a later one. */
let started = 0;
let newest = 0;
let holds = 0;
let owed = false;
let writes = 0;
let mustRender = false;
let deferrals = 0;
let heard = false;
let failures = 0;
let timer = 0;
let hiddenTimer = 0;
let checking = Promise.resolve();
let rendering = Promise.resolve();

const check = oneAtATime(async () => {
  const [number, basis, forced] = [++started, rendered, mustRender];
  heard = mustRender = false;
  const query = new URLSearchParams({ mark: basis.status.mark, activity: marks().calls });
  for (const [tool, stamp] of Object.entries(basis.replies)) query.append("reply", `${tool}:${stamp}`);
  const answer = await get(`${manifest.live}?${query}`, (response) => response.json());
  owed ||= forced;
  if (!answer) return;
  if (answer.html && number > newest) showActivity(answer.html);
  takeStatus(answer, number);
  // A rendering that landed meanwhile may be the very one that is asked for.
  const landed = basis !== rendered && rendered.number > number;
  if (owed || (answer.outdated && !landed)) void refresh();
});

const render = oneAtATime(async () => {
  owed = holds > 0;
  if (owed) return;
  const [number, before] = [++started, writes];
  const html = await get(location.href, (response) => response.text());
  // A rendering from before this tab's last write would put old text back in its fields.
  if (!html || holds || writes !== before) return void (owed = true);
  const page = new DOMParser().parseFromString(html, "text/html");
  const fresh = page.getElementById("live");
  if (!fresh) return showConnection("shut-out");
  rendered = basisOf(page, number);
  document.title = page.title;
  morph(root, fresh);
  /** @type {any} */ (window).htmx?.process(root);
  emit("refresh", { version: version() });
  if (number < newest) void check(); // It may have replaced a newer tray.
  takeStatus(rendered.status, number);
});

/** After what is under way, which may already bring the change that the stream has told of. */
const look = oneAtATime(async () => {
  await checking;
  await rendering;
  if (!deferrals) await (owed && !holds ? refresh() : changed());
});

/** The document's version, as the page shows it. */
export function version() {
  return Number(root.dataset.version);
}

/** Fetch the page again, and morph it in. */
export function refresh() {
  return (rendering = render());
}

/** Resolves once the page shows what the last check found, unless morphing is on hold. */
export function shown() {
  return rendering;
}

/** Something has changed, so look now. Resolves once the tools are known. */
export function changed() {
  return (checking = check());
}

/** The same, after a field's text was saved. The page is then fetched, whatever is on its way. */
export function wrote() {
  writes += 1;
  mustRender = true;
  return changed();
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

/** Leave the person's own news until the returned function is called, as a check will follow. */
export function deferNotices() {
  deferrals += 1;
  return () => {
    deferrals -= 1;
    setTimeout(() => heard && look());
  };
}

export function keepCurrent() {
  document.addEventListener("visibilitychange", () => document.hidden || check());
  window.addEventListener("online", () => void check());
  window.addEventListener("submit", ({ defaultPrevented }) => {
    if (!defaultPrevented) setTimeout(deferNotices(), LEAVING_MS);
  });
  holdWhileDragging();
  takeStatus(latest, 0);
  listen(onNotice);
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

/** @param {Notice} notice */
function onNotice(notice) {
  if (notice.document && notice.document !== manifest.document) return;
  emit("notice", notice);
  if (notice.kind === "assistant") return;
  owed ||= notice.kind === "write";
  heard = true;
  if (!document.hidden) void look();
  else hiddenTimer ||= setTimeout(() => ((hiddenTimer = 0), look()), HIDDEN_MS);
}

/** @param {Status} status @param {number} number */
function takeStatus(status, number) {
  if (number >= newest) [latest, newest] = [status, number];
  emit("status", latest);
  for (const job of latest.jobs) emit("progress", job);
  checkIn(1000 * latest.recheck);
}

/** A tab that is out of view then checks when it is next seen. @param {number} ms */
function checkIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(() => document.hidden || check(), ms);
}

/** The tray, and the list of the person's calls. @param {string} html */
function showActivity(html) {
  const parts = new DOMParser().parseFromString(html, "text/html").body.children;
  for (const part of [...parts]) morph(byId(part.id), part);
}

/** @param {Document} page @returns {{status: Status, replies: Record<string, string>, number: number}} */
function basisOf(page, number = 0) {
  const read = (/** @type {string} */ id) => JSON.parse(page.getElementById(id)?.textContent ?? "");
  return { status: read("page-status"), replies: read("replies-shown"), number };
}

/** Of the panel's parts, which the server leaves out while they are current. */
function marks() {
  return { tools: byId("panel-tools").dataset.mark ?? "", calls: byId("panel-calls").dataset.mark ?? "" };
}

/**
 * @template T
 * @param {string} url
 * @param {(response: Response) => Promise<T>} read
 * @returns {Promise<T | undefined>} Nothing if it failed, which the page then says.
 */
async function get(url, read) {
  try {
    const headers = { "Handrail-Refresh": Object.values(marks()).join(" ") };
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (!response.ok) return void fail(response.status < 500 ? "shut-out" : "offline");
    const value = await read(response);
    failures = 0;
    showConnection("fine");
    return value;
  } catch {
    fail("offline");
  }
}

/** @param {"offline" | "shut-out"} state */
function fail(state) {
  showConnection(state);
  checkIn(Math.min(RETRY_MS.first * 2 ** failures++, RETRY_MS.slowest));
}

/** @param {"fine" | "offline" | "shut-out"} state */
function showConnection(state) {
  for (const notice of byId("connection").querySelectorAll("p")) {
    notice.hidden = notice.dataset.when !== state;
  }
}
