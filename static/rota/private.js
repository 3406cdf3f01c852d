/** Taking private fields off the page when their time is up, even if the site cannot be reached. */

import { delegate } from "../handrail/events.js";
import { on, refresh } from "../handrail/page.js";

let timer = 0;
let previewTimer = 0;

export function wirePrivate() {
  on("refresh", schedule);
  schedule();
  // The preview of a staff file shows the pay in it, and no refresh removes a reply.
  delegate("click", "#import-staff button", () => {
    clearTimeout(previewTimer);
    previewTimer = setTimeout(() => remove("#import-staff .reply"), 1000 * seconds("seconds"));
  });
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
  remove("[data-private]");
  void refresh();
}

/** @param {string} selector */
function remove(selector) {
  for (const element of document.querySelectorAll(selector)) element.remove();
}
