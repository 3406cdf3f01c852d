/** Playing the debrief's scenes in turn. */

import { delegate } from "../handrail/events.js";
import { on } from "../handrail/page.js";

const PACE_MS = { least: 4000, aCharacter: 45 };

let script = "";
let index = 0;
let playing = false;
let timer = 0;

function show() {
  const scenes = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("#debrief .scene")]);
  const count = document.getElementById("scene-count");
  const play = document.querySelector("[data-play]");
  clearTimeout(timer);
  if (!count || !play) return;
  index = (index + scenes.length) % scenes.length;
  playing &&= index < scenes.length - 1;
  scenes.forEach((scene, place) => (scene.hidden = place !== index));
  const words = document.getElementById("player")?.dataset ?? {};
  count.textContent = `${words.count}`.replace("{place}", `${index + 1}`).replace("{total}", `${scenes.length}`);
  play.textContent = `${playing ? words.playing : words.paused}`;
  const reading = PACE_MS.least + PACE_MS.aCharacter * scenes[index].innerText.length;
  if (playing) timer = setTimeout(() => step(1, true), reading);
}

/** @param {number} by @param {boolean} keepPlaying */
function step(by, keepPlaying) {
  index += by;
  playing = keepPlaying;
  show();
}

/** A new debrief, or a new narration of it, starts from its first scene. */
function start() {
  const debrief = document.getElementById("debrief");
  const latest = debrief?.dataset.script ?? "";
  if (latest !== script) {
    [script, index, playing] = [latest, 0, true];
    if (!location.hash) debrief?.scrollIntoView({ block: "nearest" });
  }
  show();
}

export function wireDebrief() {
  on("refresh", start);
  start();
  delegate("click", "[data-scene]", (button) => step(Number(button.dataset.scene), false));
  delegate("click", "[data-play]", () => step(playing ? 0 : 1, !playing));
}
