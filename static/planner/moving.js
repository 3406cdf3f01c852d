/** Putting a course in a term by dragging it, or with Shift and an arrow key. */

import { delegate } from "../handrail/events.js";
import { call, messageOf } from "../handrail/page.js";

/** @type {Record<string, number>} */
const DIRECTIONS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** @type {HTMLElement | null} */
let dragged = null;

/** 0 for a course that is not planned. @param {Element} element */
function termOf(element) {
  return Number(element.closest("[data-term]")?.getAttribute("data-term"));
}

/** The terms that can still be planned and that offer it. @param {HTMLElement} course */
function offered(course) {
  return course.dataset.terms?.split(" ").filter(Boolean).map(Number) ?? [];
}

/** @param {HTMLElement} course @param {number} term @param {Element} near */
async function place(course, term, near) {
  if (term === termOf(course)) return;
  const tool = termOf(course) ? "move_course" : "add_course";
  const reply = await call(tool, { course: course.dataset.course, term }, { near });
  const announcement = document.getElementById("announcement");
  if (announcement && reply.status === "ok") announcement.textContent = messageOf(reply).split("\n")[0];
}

function endDrag() {
  dragged = null;
  for (const term of document.querySelectorAll("[data-term]")) term.classList.remove("offers", "over");
}

export function wireMoving() {
  delegate("dragstart", "[data-course]", (course, event) => {
    dragged = course;
    event.dataTransfer.setData("text/plain", course.dataset.course);
    for (const term of offered(course)) document.getElementById(`term-${term}`)?.classList.add("offers");
  });
  delegate("dragover", "[data-term]", (term, event) => {
    if (!dragged) return;
    event.preventDefault();
    term.classList.add("over");
  });
  delegate("dragleave", "[data-term]", (term) => term.classList.remove("over"));
  delegate("drop", "[data-term]", (term, event) => {
    if (!dragged) return;
    event.preventDefault();
    void place(dragged, termOf(term), term);
    endDrag();
  });
  document.addEventListener("dragend", endDrag);

  delegate("keydown", "[data-term] [data-course]", (course, event) => {
    const direction = DIRECTIONS[event.key];
    if (!direction || !event.shiftKey || event.repeat) return;
    event.preventDefault();
    const from = termOf(course);
    const beyond = offered(course).filter((term) => (term - from) * direction > 0);
    // With no such term, asking for the next one gets the reason.
    const term = beyond.at(direction > 0 ? 0 : -1) ?? Math.max(1, from + direction);
    void place(course, term, course);
  });
}
