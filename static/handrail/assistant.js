/** The conversation in the panel. The server runs it; this sends messages and polls for the rest. */

import { csrfToken, newKey } from "./calls.js";
import { on } from "./events.js";
import { changed, oneAtATime } from "./live.js";
import { byId } from "./manifest.js";
import { morph } from "./morph.js";

/** @typedef {{html: string, sealed: boolean, running: boolean, level: number, notes: string}} State */

const POLL_MS = { running: 300, offline: 2000 };
const TIMEOUT_MS = 30_000;
const NEAR_THE_END_PX = 48;

const url = byId("assistant").dataset.url ?? "";
const log = byId("assistant-log");
const problem = byId("assistant-problem");
const box = /** @type {HTMLTextAreaElement} */ (byId("assistant-text"));
const level = /** @type {HTMLSelectElement} */ (byId("assistant-level"));

/** A message keeps its key until the site has answered, so that sending it again is harmless. */
let unsent = { text: "", key: "" };
let sending = false;
let running = false;
let needsAll = true;
let posts = 0;
let timer = 0;
/** The page's own poll interval in seconds, which grows on a busy site. */
let pause = 1;

const poll = oneAtATime(async () => {
  const [all, before] = [needsAll || !running, posts];
  needsAll = false;
  const state = await ask(all ? url : `${url}?latest`);
  if (posts !== before) return; // The reply to that request is newer.
  if (state && (all || state.running)) return show(state, all);
  needsAll = true;
  if (state) void poll();
  else if (running) pollIn(POLL_MS.offline);
});

function reload() {
  needsAll = true;
  void poll();
}

/** @param {number} ms */
function pollIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(poll, ms);
}

/** @param {string} address @param {RequestInit} [options] */
async function ask(address, options) {
  try {
    const response = await fetch(address, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
    return await response.json();
  } catch {
    return undefined;
  }
}

/** @param {Record<string, string>} fields @returns {Promise<boolean>} Whether it was done. */
async function post(fields) {
  const headers = { "X-CSRFToken": csrfToken() };
  const reply = await ask(url, { method: "POST", headers, body: new URLSearchParams(fields) });
  const failure = reply ? reply.problem : problem.dataset.offline;
  problem.textContent = failure ?? "";
  problem.hidden = !failure;
  if (failure) return false;
  posts += 1;
  show(reply, true);
  return true;
}

/** @param {State} state @param {boolean} all Whether it has every turn, or only the last. */
function show(state, all) {
  const follows = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_THE_END_PX;
  const callsBefore = calls();
  const fresh = /** @type {HTMLElement} */ (log.cloneNode());
  fresh.innerHTML = state.html;
  const last = fresh.lastElementChild;
  const shown = last && document.getElementById(last.id);
  if (all) morph(log, fresh);
  else if (shown) morph(shown, last);
  else reload();

  const [wasRunning, isEmpty] = [running, !log.childElementCount];
  running = state.running;
  showControls(state, isEmpty);
  if (follows) log.scrollTop = log.scrollHeight;
  if (running) pollIn(POLL_MS.running * pause);
  // The page need not wait for its own poll to show a change, or a card.
  if (wasRunning && (!running || calls() !== callsBefore)) void changed();
}

function calls() {
  return [...log.querySelectorAll(".badge")].map((badge) => badge.className).join();
}

/** @param {State} state @param {boolean} isEmpty */
function showControls(state, isEmpty) {
  const pressed = document.activeElement;
  log.hidden = isEmpty;
  byId("assistant-sealed").hidden = !state.sealed;
  byId("assistant-open").hidden = state.sealed;
  byId("assistant-send").hidden = state.running;
  byId("assistant-stop").hidden = !state.running;
  byId("assistant-start").hidden = !isEmpty;
  byId("assistant-clear").hidden = isEmpty;
  byId("assistant-notes").textContent = state.notes;
  level.value = String(state.level);
  if (pressed?.matches("#assistant button[hidden]")) box.focus({ preventScroll: true });
}

/** @param {string} text */
async function send(text) {
  if (sending || !text.trim()) return;
  if (unsent.text !== text) unsent = { text, key: newKey() };
  sending = true;
  const sent = await post({ do: "send", ...unsent });
  sending = false;
  if (!sent) return;
  unsent = { text: "", key: "" };
  if (box.value.startsWith(text)) box.value = box.value.slice(text.length);
  log.scrollTop = log.scrollHeight;
  byId("assistant-form").scrollIntoView({ block: "nearest" });
}

byId("assistant-form").addEventListener("submit", (event) => {
  event.preventDefault();
  void send(box.value);
});
box.addEventListener("keydown", (event) => {
  // Safari ends a Hangul composition before the key's event, which then has only this code.
  const composing = event.isComposing || event.keyCode === 229;
  if (event.key !== "Enter" || event.shiftKey || composing) return;
  event.preventDefault();
  void send(box.value);
});
byId("assistant-start").addEventListener("click", () => send(byId("kickoff").textContent ?? ""));
byId("assistant-stop").addEventListener("click", (event) => {
  // It stands where Send was, so the second click of a double click would land on it.
  if (event.detail < 2) void post({ do: "stop" });
});
byId("assistant-clear").addEventListener("click", () => {
  if (confirm(byId("assistant-clear").dataset.question)) void post({ do: "clear" });
});
level.addEventListener("change", async () => {
  if (!(await post({ do: "set_level", level: level.value }))) reload();
});
on("poll", (result) => (pause = Math.max(1, result.pause)));
on("refresh", reload);
reload();
