/** The side panel, and the tray of approval cards and jobs. */

/** @import { Progress } from "./manifest.js" */
import { cancel } from "./calls.js";
import { delegate, on } from "./events.js";
import { changed, refresh } from "./live.js";
import { byId, manifest } from "./manifest.js";

const CLOSED = "handrail:panel-closed";
const beside = matchMedia("(min-width: 64rem)");

export function wirePanel() {
  setClosed(remembered());
  delegate("click", "#panel-toggle", togglePanel);
  delegate("click", "[data-copy]", copy);
  delegate("click", "[data-cancel]", async (button) => {
    await cancel(Number(button.dataset.cancel), "page");
    await changed();
  });
  delegate("submit", "form[data-approval]", answer);
  on("progress", showProgress);
}

/** @param {string} state @param {number} count */
export function showWebMcp(state, count) {
  const card = byId("webmcp");
  for (const part of card.querySelectorAll("div")) part.hidden = part.dataset.when !== state;
  const counter = card.querySelector("[data-count]");
  if (counter && counter.textContent !== String(count)) counter.textContent = String(count);
}

/** On a narrow screen the panel is below the page, so the button leads to it. */
function togglePanel() {
  const closed = beside.matches && !document.body.classList.contains("panel-closed");
  setClosed(closed);
  if (!beside.matches) byId("panel").scrollIntoView();
  try {
    localStorage.setItem(CLOSED, String(closed));
  } catch {
    // Storage is switched off, so the choice lasts only as long as this page.
  }
}

function remembered() {
  try {
    return localStorage.getItem(CLOSED) === "true";
  } catch {
    return false;
  }
}

/** @param {boolean} closed */
function setClosed(closed) {
  document.body.classList.toggle("panel-closed", closed);
  byId("panel-toggle").setAttribute("aria-expanded", String(!closed));
}

/** @param {HTMLButtonElement} button */
async function copy(button) {
  const source = byId(button.dataset.copy ?? "");
  const label = (button.dataset.label ??= button.textContent ?? "");
  try {
    await navigator.clipboard.writeText(source.textContent ?? "");
    button.textContent = manifest.words.copied;
    setTimeout(() => (button.textContent = label), 2000);
  } catch {
    // Plain HTTP has no clipboard. Selected, the text is one keystroke from being copied.
    getSelection()?.selectAllChildren(source);
  }
}

/**
 * The card is answered without leaving the page, which would lose the agent's open call.
 * @param {HTMLFormElement} form
 * @param {SubmitEvent} event
 */
async function answer(form, event) {
  event.preventDefault();
  const body = new FormData(form, event.submitter);
  form.setAttribute("aria-busy", "true");
  // If this fails the card stays, and the check that follows says that the site is out of reach.
  await fetch(form.action, { method: "POST", body, redirect: "manual" }).catch(() => {});
  await changed();
  // A card that is still open has come to need more than a click.
  if (form.isConnected) await refresh();
  form.removeAttribute("aria-busy");
}

/** @param {Progress} job */
function showProgress({ call, text, fraction }) {
  const card = document.getElementById(`job-${call}`);
  const [bar, line] = [card?.querySelector("progress"), card?.querySelector("[data-progress]")];
  if (line) line.textContent = text || line.getAttribute("data-progress");
  if (fraction === null) bar?.removeAttribute("value");
  else bar?.setAttribute("value", String(fraction));
}
