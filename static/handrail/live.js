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
/** No mark covers all that an admin or the clock can change, so a page this old is fetched anyway. */
const OLDEST_MS = 4 * 3_600_000;
const KEYS_KEPT = 20;
const OPEN_ON_DEMAND = "details[data-on-demand][open]";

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
/** Renderings that have been asked for, which may show other replies than the last one does. */
let underWay = 0;
let deferrals = 0;
/** What the stream has said since the last check began. @type {Notice[]} */
let heard = [];
/** The keys of this tab's latest calls, each of which it checked after. @type {string[]} */
let settled = [];
let failures = 0;
let timer = 0;
let hiddenTimer = 0;
let checking = Promise.resolve();
let rendering = Promise.resolve();

const check = oneAtATime(async () => {
  const [number, basis] = [++started, rendered];
  heard = [];
  const activity = byId("panel-calls").dataset.activity ?? "";
  const query = new URLSearchParams({ mark: basis.status.mark, activity });
  for (const [tool, stamp] of Object.entries(basis.replies)) query.append("reply", `${tool}:${stamp}`);
  const answer = await get(`${manifest.live}?${query}`, (response) => response.json());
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
  heard = [];
  underWay += 1;
  const html = await get(location.href, (response) => response.text());
  underWay -= 1;
  // A rendering from before this tab's last write would put old text back in its fields.
  if (!html || holds || writes !== before) return void (owed = true);
  const page = new DOMParser().parseFromString(html, "text/html");
  const fresh = page.getElementById("live");
  if (!fresh) return showConnection("shut-out");
  rendered = basisOf(page, number);
  document.title = page.title;
  morph(root, fresh);
  /** @type {any} */ (window).htmx?.process(root);
  if (root.querySelector("[data-unchanged]")) void refresh(); // A part that was left out has moved.
  emit("refresh", { version: version() });
  if (number < newest) void check(); // It may have replaced a newer tray.
  takeStatus(rendered.status, number);
});

/** After what is under way, which may already bring the change that the stream has told of. */
const look = oneAtATime(async () => {
  await checking;
  await rendering;
  heard = heard.filter(({ key }) => !settled.includes(key ?? ""));
  if (heard.length && !deferrals) await (owed && !holds ? refresh() : changed());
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

/** After the page's own write. It is fetched whatever is on its way, and `shown` waits for it. */
export async function wrote() {
  writes += 1;
  void refresh();
  if (holds) await changed();
}

/** The call has ended and the page is about to look, so the stream's word of it is no news. @param {string} key */
export function settle(key) {
  settled = [...settled.slice(1 - KEYS_KEPT), key];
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
    setTimeout(() => heard.length && look());
  };
}

export function keepCurrent() {
  document.addEventListener("visibilitychange", () => document.hidden || recheck());
  window.addEventListener("online", () => void check());
  window.addEventListener("submit", ({ defaultPrevented }) => {
    if (!defaultPrevented) setTimeout(deferNotices(), LEAVING_MS);
  });
  document.addEventListener("toggle", ({ target }) => isOpenOnDemand(target) && refresh(), true);
  if (root.querySelector(OPEN_ON_DEMAND)) void refresh(); // It was opened before this script ran.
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
  if (notice.kind === "assistant" || (notice.kind === "read" && !shows(notice.tool ?? ""))) return;
  owed ||= notice.kind === "write";
  heard.push(notice);
  if (!document.hidden) void look();
  else hiddenTimer ||= setTimeout(() => ((hiddenTimer = 0), look()), HIDDEN_MS);
}

/** Whether the page has a place for a reply from this tool. @param {string} tool */
function shows(tool) {
  return tool in rendered.replies || isOpenOnDemand(byId("panel-calls")) || underWay > 0;
}

/** @param {EventTarget | null} target */
function isOpenOnDemand(target) {
  return target instanceof Element && target.matches(OPEN_ON_DEMAND);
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
  timer = setTimeout(() => document.hidden || recheck(), ms);
}

function recheck() {
  owed ||= Date.now() - rendered.at > OLDEST_MS;
  return check();
}

/** The tray, and the list of the person's calls. @param {string} html */
function showActivity(html) {
  const parts = new DOMParser().parseFromString(html, "text/html").body.children;
  for (const part of [...parts]) morph(byId(part.id), part);
}

/** @param {Document} page @returns {{status: Status, replies: Record<string, string>, number: number, at: number}} */
function basisOf(page, number = 0) {
  const read = (/** @type {string} */ id) => JSON.parse(page.getElementById(id)?.textContent ?? "");
  return { status: read("page-status"), replies: read("replies-shown"), number, at: Date.now() };
}

/** The server draws the sections that are open, and leaves out the parts that have these marks. */
function onShow() {
  const open = [...root.querySelectorAll(OPEN_ON_DEMAND)].map(({ id }) => id);
  const marks = [...root.querySelectorAll("[data-mark]")].map((part) => part.getAttribute("data-mark"));
  return [...open, ...marks].join(" ");
}

/**
 * @template T
 * @param {string} url
 * @param {(response: Response) => Promise<T>} read
 * @returns {Promise<T | undefined>} Nothing if it failed, which the page then says.
 */
async function get(url, read) {
  try {
    const headers = { "Handrail-Refresh": "1", "Handrail-On-Show": onShow() };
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
