/** A sitting or exam: one item at a time, and the time that the server says is left. */

import { delegate } from "../handrail/events.js";
import { call, on } from "../handrail/page.js";

/** The id of the item on show. */
let current = "";
let endsAt = Infinity;
let handingIn = false;

const items = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll("#paper .item")]);
const place = (/** @type {string} */ id) => Number(id.replace("item-", ""));

/** Stay on the current item while it is unanswered, unless told to skip it. */
function showItem(skip = false) {
  const all = items();
  const item = all.find((each) => place(each.id) >= place(current) + Number(skip)) ?? all[0];
  for (const each of all) each.hidden = each !== item;
  if (item && item.id !== current) {
    /** @type {HTMLElement} */ (item.querySelector(".eyebrow")).focus({ preventScroll: true });
    document.getElementById("paper")?.scrollIntoView({ block: "nearest" });
  }
  current = item?.id ?? "";
}

function readClock() {
  const seconds = document.getElementById("deadline")?.dataset.seconds;
  endsAt = seconds === undefined ? Infinity : performance.now() + 1000 * Number(seconds);
  void tick();
}

async function tick() {
  const clock = document.getElementById("clock");
  if (!clock) return;
  const left = Math.max(0, Math.ceil((endsAt - performance.now()) / 1000));
  const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  clock.textContent = `${clock.dataset.words}`.replace("{time}", time);
  if (left || handingIn) return;
  handingIn = true;
  // This clock only prompts the question. The server's decides whether time is up.
  const status = await call("get_exam_status");
  if (status.data?.seconds_left === 0) await call("submit_exam", { leave_blank: true });
  handingIn = false;
}

export function wirePaper() {
  const update = () => (showItem(), readClock());
  on("refresh", update);
  update();
  setInterval(tick, 1000);
  delegate("click", "[data-skip]", () => showItem(true));
}
