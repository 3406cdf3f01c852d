/** After a spreadsheet's preview, a line to fill in for each code or job that it did not know. */

import { on } from "../handrail/page.js";

const PREVIEWS = ["preview_grid", "preview_staff"];

export function wireImporting() {
  on("reply", ({ tool, reply }) => {
    const field = document.querySelector(`form[data-tool="${tool}"] textarea`);
    if (!PREVIEWS.includes(tool) || !(field instanceof HTMLTextAreaElement)) return;
    const lines = field.value.split("\n").filter((line) => line.trim());
    const given = new Set(lines.map((line) => line.split("=")[0].trim()));
    for (const [code, likely] of Object.entries(reply.data?.unknown ?? {})) {
      if (!given.has(code)) lines.push(`${code} = ${likely}`);
    }
    field.value = lines.join("\n");
    field.rows = Math.min(12, Math.max(3, lines.length));
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });
}
