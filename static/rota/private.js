/** Taking private fields off the page when their time is up, even if the site cannot be reached. */

import { delegate } from "../handrail/events.js";
import { on, refresh } from "../handrail/page.js";

/** The choice is the session's, so the browser's other tabs follow it. */
const tabs = new BroadcastChannel("rota:private");
let timer = 0;
let previewTimer = 0;

export function wirePrivate() {
  on("refresh", schedule);
  schedule();
  delegate("submit", "#privacy", toggle);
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
  if (seconds("secondsLeft")) timer = setTimeout(hide, 1000 * (seconds("secondsLeft") + 1));
}

function hide() {
  remove("[data-private], #import-staff .reply");
  void refresh();
}

/** @param {string} selector */
function remove(selector) {
  for (const element of document.querySelectorAll(selector)) element.remove();
}
