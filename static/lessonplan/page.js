/** The lesson plan's page. The shared scripts save its boxes and keep it current. */

import { isSaved, saveNow } from "../handrail/autosave.js";
import { on } from "../handrail/page.js";
import { addAll, wireAdding } from "./adding.js";
import { wireDragging } from "./dragging.js";
import { wireInserting } from "./inserting.js";
import { trackBases } from "./typing.js";

trackBases();
wireAdding();
wireDragging();
wireInserting();

/** These use the plan as the server has it, so they wait for what has just been typed. */
const NEEDS_ALL_TEXT = "#file-buttons button, [data-tool=copy_lesson_plan], #print";

document.addEventListener(
  "click",
  async (event) => {
    const button = event.target instanceof Element && event.target.closest(NEEDS_ALL_TEXT);
    if (!(button instanceof HTMLElement) || isSaved()) return;
    event.stopPropagation();
    await Promise.all([addAll(), saveNow()]);
    if (isSaved()) button.click();
    else document.querySelector("#paper .reply")?.scrollIntoView({ block: "center" });
  },
  { capture: true },
);

document.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.id === "print") window.print();
});

on("reply", ({ tool, origin, reply }) => {
  if (tool === "copy_lesson_plan" && origin === "page" && reply.status === "ok") {
    location.assign(new URL(reply.data.url).pathname);
  }
});
