// What a person expects after pressing a button. An agent's export only appears in the preview.
import { on } from "../handrail/page.js";

on("reply", ({ tool, origin, reply }) => {
  if (origin !== "page" || reply.status !== "ok") return;
  if (["export_hwpx", "export_docx", "export_pdf", "export_unit"].includes(tool)) {
    // By its path: the site may have been reached under another name than its own.
    const link = document.createElement("a");
    link.href = new URL(String(reply.data?.url)).pathname;
    link.download = "";
    link.click();
  } else if (tool === "export_hwpx_preview") {
    document.querySelector(".file-preview")?.setAttribute("open", "");
    document.getElementById("hand-in")?.scrollIntoView({ block: "start" });
  }
});
