/** Taking private fields off the page when their time is up, even if the site cannot be reached. */

import { delegate } from "../handrail/events.js";
import { keepDrafts } from "../handrail/fields.js";
import { on, refresh } from "../handrail/page.js";

/** The choice is the session's, so the browser's other tabs follow it. */
const tabs = new BroadcastChannel("rota:private");
const RENEW_WITHIN_MS = 60_000;
let endsAt = 0;
let timer = 0;
let previewTimer = 0;

export function wirePrivate() {
  on("refresh", schedule);
  schedule();
  delegate("submit", "#privacy", toggle);
  delegate("input", "[data-private]", () => void renew());
  tabs.onmessage = ({ data }) => follow(data);
  // The preview of a staff file shows the pay in it, and no refresh removes a reply.
  delegate("click", "#import-staff button", () => {
    clearTimeout(previewTimer);
    previewTimer = setTimeout(() => remove("#import-staff .reply"), 1000 * seconds("seconds"));
  });
}

/**
 * Without leaving the page, which would lose what is typed in it.
 * @param {HTMLFormElement} form
 * @param {SubmitEvent} event
 */
async function toggle(form, event) {
  event.preventDefault();
  const body = new FormData(form, event.submitter);
  const response = await fetch(form.action, { method: "POST", body }).catch(() => null);
  const asksForProof = response?.redirected && new URL(response.url).pathname !== location.pathname;
  if (asksForProof) return location.assign(response.url);
  tabs.postMessage(body.has("show"));
  follow(body.has("show"));
}

/** For someone who is still typing. If the site would want proof for it, the time just runs out. */
async function renew() {
  if (endsAt - Date.now() > RENEW_WITHIN_MS) return;
  endsAt = Infinity;
  const form = /** @type {HTMLFormElement} */ (document.getElementById("privacy"));
  const body = new FormData(form);
  body.set("show", "");
  await fetch(form.action, { method: "POST", body, redirect: "manual" }).catch(() => {});
  await refresh();
}

/** @param {boolean} shown */
function follow(shown) {
  if (shown) void refresh();
  else hide();
}

/** @param {"seconds" | "secondsLeft"} name */
function seconds(name) {
  return Number(document.getElementById("privacy")?.dataset[name] ?? 0);
}

function schedule() {
  clearTimeout(timer);
  endsAt = Date.now() + 1000 * seconds("secondsLeft");
  if (seconds("secondsLeft")) timer = setTimeout(hide, 1000 * (seconds("secondsLeft") + 1));
}

function hide() {
  remove("[data-private], #import-staff .reply");
  void refresh();
}

/** @param {string} selector */
function remove(selector) {
  for (const element of document.querySelectorAll(selector)) {
    keepDrafts(element);
    element.remove();
  }
}
