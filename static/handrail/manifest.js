/** What the server says about this document: handrail/transports/webmcp.py writes it. */

/**
 * @typedef {Record<string, any>} Schema
 * @typedef {"page" | "webmcp" | "inspector"} Origin
 *
 * @typedef {object} Reply
 * @property {"ok" | "refused" | "invalid" | "working" | "awaiting_approval" | "declined"} status
 * @property {string} text
 * @property {any} data
 * @property {number | null} version
 * @property {{tool: string, arguments: Record<string, unknown>, why: string}[]} next
 * @property {Message[]} [messages] What a person reads. Only the page's own calls get them.
 *
 * @typedef {{text: string, field?: string, label?: string}} Message
 *
 * @typedef {object} Action
 * @property {string} name
 * @property {string} title
 * @property {string} description
 * @property {Schema} inputSchema
 * @property {Schema} [formSchema] The exact one, where `inputSchema` is too loose to read a form by.
 * @property {{readOnlyHint: boolean}} annotations
 * @property {boolean} textSaysAll
 *
 * @typedef {{call: number, tool: string, text: string, fraction: number | null, data: any}} Progress
 * @typedef {{mark: string, activity: string, tools: string[], jobs: Progress[], recheck: number}} Status
 * @typedef {{kind: string, document?: number | null, tool?: string, key?: string}} Notice
 *
 * @typedef {object} Manifest
 * @property {string} api
 * @property {string} live
 * @property {string} events
 * @property {number} document
 * @property {{cookie: string, token: string}} csrf
 * @property {number} waitSeconds
 * @property {Record<string, Action>} actions
 * @property {object} outputSchema Of every tool.
 * @property {string[]} everyTool
 * @property {string[]} exposedTo
 * @property {Record<string, string>} words
 */

/** @type {Manifest} */
export const manifest = JSON.parse(byId("manifest").textContent ?? "");

/** An element that the shared templates always have. @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`#${id} is missing. Extend handrail/document.html.`);
  return element;
}
