/** A dialog in which a table is edited cell by cell. */

import { tableFrom } from "./tables.js";

const MAX_COLUMNS = 20;

/** Resolves to the edited table's Markdown: "" if every cell is blank, and null if it is cancelled.
 * @param {{rows: string[][], headed: boolean}} table @returns {Promise<string | null>} */
export function editTable({ rows, headed }) {
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("table-editor"));
  const grid = /** @type {HTMLTableElement} */ (dialog.querySelector("table"));
  const header = /** @type {HTMLInputElement} */ (dialog.querySelector("[type=checkbox]"));
  let at = { row: 0, column: 0 };

  const read = () => [...grid.rows].map((row) => [...row.querySelectorAll("textarea")].map((cell) => cell.value));

  /** @param {string[][]} texts */
  const draw = (texts) => {
    const width = Math.max(...texts.map((row) => row.length));
    grid.replaceChildren();
    texts.forEach((cells, row) => {
      const line = grid.insertRow();
      for (let column = 0; column < width; column += 1) {
        const cell = Object.assign(document.createElement("textarea"), { rows: 1, value: cells[column] ?? "" });
        cell.ariaLabel = `${dialog.dataset.row} ${row + 1}, ${dialog.dataset.column} ${column + 1}`;
        cell.onfocus = () => (at = { row, column });
        line.insertCell().append(cell);
      }
    });
    grid.rows[Math.min(at.row, texts.length - 1)].querySelectorAll("textarea")[Math.min(at.column, width - 1)].focus();
  };

  dialog.onclick = ({ target }) => {
    const change = target instanceof HTMLElement && target.dataset.change;
    if (!change) return;
    const texts = read();
    const width = texts[0].length;
    if (change === "add-row") texts.splice((at.row += 1), 0, []);
    if (change === "remove-row" && texts.length > 2) texts.splice(at.row, 1);
    if (change === "remove-column" && width > 1) texts.forEach((row) => row.splice(at.column, 1));
    if (change === "add-column" && width < MAX_COLUMNS) {
      at.column += 1;
      texts.forEach((row) => row.splice(at.column, 0, ""));
    }
    draw(texts);
  };

  header.checked = headed;
  dialog.returnValue = "";
  dialog.showModal();
  draw(rows.length > 1 ? rows : [...rows, []]);
  return new Promise((resolve) => {
    // Escape keeps what was typed, as leaving any other box does.
    dialog.onclose = () => {
      const texts = read();
      if (dialog.returnValue === "cancel") resolve(null);
      else resolve(texts.flat().join("").trim() ? tableFrom(texts, header.checked) : "");
    };
  });
}
