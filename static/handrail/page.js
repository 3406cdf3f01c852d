/** Starts a document's page, and is all that an app's module imports: docs/developers/building-a-page.md. */

import { wireAutosave } from "./autosave.js";
import { wireControls } from "./controls.js";
import { noticeEarlyTyping, watchFields } from "./fields.js";
import { keepCurrent, refresh } from "./live.js";
import { showWebMcp, wirePanel } from "./panel.js";
import { wireRows } from "./rows.js";
import { offerTools } from "./webmcp.js";

export { call } from "./controls.js";
export { on } from "./events.js";
export { hold, refresh, version } from "./live.js";
export { messageOf } from "./replies.js";

/** @typedef {import("./manifest.js").Reply} Reply */

watchFields(refresh);
wireControls();
wireAutosave();
wireRows();
wirePanel();
offerTools(showWebMcp);
keepCurrent();
noticeEarlyTyping();
