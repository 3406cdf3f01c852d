/** Tables as Markdown: read from the clipboard or from a box, and written for a box. */

const MAX_SPAN = 100;
const TABLE = /^[ \t]*\|.*\|[ \t]*(?:\n[ \t]*\|.*\|[ \t]*)+$/gm;
const RULE = /^\s*\|(?:\s*:?-+:?\s*\|)+\s*$/;

/** The text of some HTML that holds a table, or "" if it holds none. @param {string} html */
export function withTables(html) {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  if (!body.querySelector("table")) return "";
  for (const unseen of body.querySelectorAll("style, script")) unseen.remove();
  return textOf(body, true);
}

/** @param {string[][]} rows */
export function tableFrom(rows, headed = true) {
  const width = Math.max(...rows.map((row) => row.length));
  const lines = rows.map((row) =>
    Array.from({ length: width }, (_, at) => (row[at] ?? "").replaceAll("|", "\\|").replaceAll("\n", "<br>")),
  );
  if (headed) lines.splice(1, 0, Array(width).fill("---"));
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** @param {Element} element @param {boolean} outermost A table in a cell gives only its words. */
function textOf(element, outermost) {
  /** @param {Node} node @returns {string} */
  const walk = (node) => {
    if (node instanceof Text) return node.data.replace(/\s+/g, " ");
    if (outermost && node instanceof HTMLTableElement && node.rows.length) return `\n${tableFrom(rowsOf(node))}\n`;
    const inside = [...node.childNodes].map(walk).join("");
    return /^(P|DIV|LI|BR|TD|TH|H\d)$/.test(node.nodeName) ? `\n${inside}\n` : inside;
  };
  const lines = walk(element).split("\n").map((line) => line.trim()).filter(Boolean);
  // A blank line parts a table from one just above it.
  const isRule = (/** @type {string | undefined} */ line) => line?.startsWith("| --- |");
  return lines.map((line, at) => (isRule(lines[at + 1]) && lines[at - 1]?.endsWith("|") ? `\n${line}` : line)).join("\n");
}

/** A merged cell's text goes in the first of the cells that it covers. @param {HTMLTableElement} table */
function rowsOf(table) {
  /** @type {string[][]} */
  const rows = [...table.rows].map(() => []);
  [...table.rows].forEach((row, top) => {
    for (const cell of row.cells) {
      let left = 0;
      while (rows[top][left] !== undefined) left += 1;
      for (const covered of rows.slice(top, top + Math.max(cell.rowSpan, 1))) {
        for (let at = 0; at < Math.min(cell.colSpan, MAX_SPAN); at += 1) covered[left + at] = "";
      }
      rows[top][left] = textOf(cell, false);
    }
  });
  return rows;
}

/** The tables in a box's text, as `lessonplan.engine.blocks` finds them. @param {string} text */
export function tablesIn(text) {
  return [...text.matchAll(TABLE)].map(({ 0: source, index }) => {
    const lines = source.split("\n");
    const headed = RULE.test(lines[1]);
    if (headed) lines.splice(1, 1);
    const rows = lines.map((line) => line.trim().slice(1, -1).split(/(?<!\\)\|/).map(cellText));
    return { source, start: index, end: index + source.length, rows, headed };
  });
}

/** @param {string} cell */
function cellText(cell) {
  return cell.replaceAll("\\|", "|").replace(/<br ?\/?>/g, "\n").trim();
}
