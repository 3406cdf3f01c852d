/** Pictures and tables, pasted, dropped or chosen. Each is typed into its box as Markdown. */

import { markUnsaved } from "../handrail/autosave.js";
import { csrfToken } from "../handrail/calls.js";
import { editTable } from "./table_editor.js";
import { tablesIn, withTables } from "./tables.js";

const BOXES = "textarea[data-markdown]:not([readonly])";
const BLANK_TABLE = { rows: [["", "", ""], [], []], headed: true };

/** @type {HTMLTextAreaElement | null} */
let last = null;
/** @type {EventTarget | null} */
let composing = null;

export function wireInserting() {
  document.addEventListener("compositionstart", ({ target }) => (composing = target));
  document.addEventListener("compositionend", () => (composing = null));
  document.addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLTextAreaElement && !target.closest("#table-editor")) last = boxOf(target);
  });
  document.addEventListener("paste", (event) => take(event, event.clipboardData));
  document.addEventListener("drop", (event) => take(event, event.dataTransfer));
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element) || !target.matches("#insert > button")) return;
    if (!last?.isConnected) return report(bar().dataset.noBox);
    report("");
    if (target.id === "insert-picture") return bar().querySelector("input")?.click();
    const caret = last.selectionEnd;
    void writeTable(last, tablesIn(last.value).find(({ start, end }) => start <= caret && caret <= end));
  });
  document.addEventListener("click", ({ target }) => {
    const opener = target instanceof Element ? target.closest("form .drawn table, [data-fill-table]") : null;
    const box = boxOf(opener?.closest("form")?.querySelector("textarea") ?? null);
    if (!opener || !box) return;
    const index = [...(box.form?.querySelectorAll(".drawn table, [data-fill-table]") ?? [])].indexOf(opener);
    void writeTable(box, tablesIn(box.value)[index]);
  });
  document.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement) || !target.matches("#insert > input") || !last) return;
    void addPictures(last, [...(target.files ?? [])]);
    target.value = "";
  });
}

function bar() {
  return /** @type {HTMLElement} */ (document.getElementById("insert"));
}

/** @param {EventTarget | null} target */
function boxOf(target) {
  return target instanceof HTMLTextAreaElement && target.matches(BOXES) ? target : null;
}

/** A word processor also offers a picture of the text that was copied. The text wins.
 * @param {Event} event @param {DataTransfer | null} data */
function take(event, data) {
  const box = boxOf(event.target);
  if (!box || !data) return;
  const text = withTables(data.getData("text/html"));
  const isText = event.type === "paste" && data.getData("text/plain").trim() && data.getData("text/html");
  if (!text && (isText || !data.files.length)) return;
  event.preventDefault();
  if (text) insert(box, text);
  else void addPictures(box, [...data.files]);
}

/** If the box no longer has the table that was opened, the edited one is added to it.
 * @param {HTMLTextAreaElement} box @param {ReturnType<typeof tablesIn>[number] | undefined} table */
async function writeTable(box, table) {
  const text = await editTable(table ?? BLANK_TABLE);
  if (text === null || text === (table?.source ?? "")) return;
  const same = tablesIn(box.value).filter(({ source }) => source === table?.source);
  const place = same.find(({ start }) => start === table?.start) ?? same[0];
  if (place) {
    box.setRangeText(text, place.start, place.end, "end");
    box.dispatchEvent(new Event("input", { bubbles: true }));
  } else insert(box, text);
  if (box.form?.dataset.add) box.form.requestSubmit();
}

/** @param {HTMLTextAreaElement} box @param {File[]} files */
async function addPictures(box, files) {
  const problems = [];
  report("");
  markUnsaved(files, true);
  for (const file of files) {
    const { line, problem } = await upload(file);
    if (line && box.isConnected) insert(box, line);
    else problems.push(`${file.name}: ${problem ?? bar().dataset.noBox}`);
  }
  markUnsaved(files, false);
  report(problems.join("\n"));
  if (box.form?.dataset.add && document.activeElement !== box) box.form.requestSubmit();
}

/** @param {File} file @returns {Promise<{line?: string, problem?: string}>} */
async function upload(file) {
  const { address = "", maxBytes, tooLarge, failed } = bar().dataset;
  if (file.size > Number(maxBytes)) return { problem: tooLarge };
  const body = new FormData();
  body.append("file", file);
  try {
    const response = await fetch(address, { method: "POST", body, headers: { "X-CSRFToken": csrfToken() } });
    return await response.json();
  } catch {
    return { problem: failed };
  }
}

/** On lines of its own, after the caret. @param {HTMLTextAreaElement} box @param {string} text */
function insert(box, text) {
  if (composing === box) {
    box.addEventListener("compositionend", () => setTimeout(insert, 0, box, text), { once: true });
    return;
  }
  const lineEnd = box.value.indexOf("\n", box.selectionEnd);
  const at = lineEnd < 0 ? box.value.length : lineEnd;
  const above = box.value.slice(0, at);
  // Without a blank line, two tables would run together.
  const gap = above.endsWith("|") && text.startsWith("|") ? "\n\n" : /[^\n]$/.test(above) ? "\n" : "";
  box.setRangeText(gap + text, at, at, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {string | undefined} problem */
function report(problem = "") {
  const notice = /** @type {HTMLElement} */ (document.getElementById("insert-problem"));
  notice.textContent = problem;
  notice.hidden = !problem;
}
