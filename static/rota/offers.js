/** Asking a worker which offers this person can take, whenever the page does not know. */

import { call, on } from "../handrail/page.js";

let asked = "";

export function wireOffers() {
  on("refresh", ask);
  document.addEventListener("visibilitychange", ask);
  ask();
}

function ask() {
  const question = document.getElementById("judge-offers")?.dataset.unjudged;
  if (!question || question === asked || document.hidden) return;
  asked = question;
  void call("list_swaps", {});
}
