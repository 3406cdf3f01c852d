/** The conversation in the panel. The server runs it; this sends messages and shows the rest. */

import { csrfToken, newKey } from "./calls.js";
import { on } from "./events.js";
import { byId } from "./manifest.js";
import { morph } from "./morph.js";
import { oneAtATime } from "./serial.js";

/** @typedef {{html: string, sealed: boolean, running: boolean, level: number, notes: string}} State */

/** A turn whose process has died announces nothing, so one that is silent is asked after. */
const SILENCE_MS = 10_000;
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

const look = oneAtATime(async () => {
  const [all, before] = [needsAll || !running, posts];
  needsAll = false;
  const state = await ask(all ? url : `${url}?latest`);
  if (posts !== before) return; // That request is followed by another look.
  if (state && (all || state.running)) return show(state, all);
  needsAll = true;
  if (state) void look();
  else lookAfterSilence();
});

function reload() {
  needsAll = true;
  void look();
}

function lookAfterSilence() {
  clearTimeout(timer);
  if (running) timer = setTimeout(look, SILENCE_MS);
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
  reload(); // What was announced meanwhile may be newer than this reply.
  return true;
}

/** @param {State} state @param {boolean} all Whether it has every turn, or only the last. */
function show(state, all) {
  const follows = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_THE_END_PX;
  const fresh = /** @type {HTMLElement} */ (log.cloneNode());
  fresh.innerHTML = state.html;
  const last = fresh.lastElementChild;
  const shown = last && document.getElementById(last.id);
  if (all) morph(log, fresh);
  else if (shown) morph(shown, last);
  else reload();

  running = state.running;
  showControls(state, !log.childElementCount);
  if (follows) log.scrollTop = log.scrollHeight;
  lookAfterSilence();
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
  for (const part of [log, byId("assistant-form")]) part.scrollIntoView({ block: "nearest" });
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
on("notice", ({ kind }) => {
  if (kind === "ready") reload();
  else if (kind === "assistant" || (kind === "own" && running)) void look();
});
on("refresh", reload);
reload();
