/** Running a tool over the API, for an agent, the inspector or the page. Nothing here throws. */

/** @import { Origin, Reply } from "./manifest.js" */
import { emit, on } from "./events.js";
import { changed, deferNotices, settle, wrote } from "./live.js";
import { manifest } from "./manifest.js";

const RETRY_AFTER_MS = [250, 1000, 2000, 4000, 8000];
const TIMEOUT_MS = 30_000;
/** A call that waits is asked after when the stream says so, and this often in case it does not. */
const FOLLOW_MS = 5000;

/**
 * Make a call, and follow it through its job and its approval.
 *
 * @param {string} tool
 * @param {unknown} input
 * @param {Origin} origin
 * @param {{ifMatch?: number, signal?: AbortSignal, patience?: number}} options
 *   After `patience` seconds of work, the reply is `working`. An approval is always waited for.
 * @returns {Promise<Reply>}
 */
export async function run(tool, input, origin, { ifMatch, signal, patience = Infinity }) {
  let body;
  try {
    body = JSON.stringify(input ?? {});
  } catch {
    return ownReply("invalid", "unsendable", origin);
  }
  if (signal?.aborted) return ownReply("declined", "cancelled", origin);

  const [key, deadline] = [newKey(), { patience, from: performance.now() }];
  // The server waits only briefly: a few open requests would use up the browser's connections.
  /** @type {Record<string, string>} */
  const headers = { "Idempotency-Key": key, Prefer: "wait=1" };
  if (ifMatch !== undefined) headers["If-Match"] = `"${ifMatch}"`;
  const resume = deferNotices();
  // The signal does not abort this request, since only its reply says what there is to cancel.
  let reply = await send("POST", encodeURIComponent(tool), origin, headers, body);
  resume();
  if (isParked(reply)) reply = await follow(reply, origin, deadline, signal);
  const [ok, reads] = [reply.status === "ok", manifest.actions[tool]?.annotations.readOnlyHint];
  // An agent's read changes no tool, and the stream says if the page has anything to show of it.
  if (!(ok && reads && origin === "webmcp")) {
    if (ok) settle(key);
    await (ok && !reads && origin === "page" ? wrote() : changed());
  }
  emit("reply", { tool, input, origin, reply });
  return reply;
}

/** @param {number} call @param {Origin} origin */
export function cancel(call, origin) {
  return send("DELETE", `calls/${call}`, origin);
}

/** Whether the site never answered, so that the call may or may not be done. @param {Reply} reply */
export function isLost(reply) {
  return reply.data?.faults?.[0]?.rule === "lost";
}

/**
 * @param {Reply} reply
 * @param {Origin} origin
 * @param {{patience: number, from: number}} deadline
 * @param {AbortSignal} [signal]
 */
async function follow(reply, origin, { patience, from }, signal) {
  const call = reply.data.call;
  void changed();
  while (!signal?.aborted) {
    // Listening begins first, or an end that came during the request would go unheard.
    const left = from + patience * 1000 - performance.now();
    const news = newsOrTimeout(Math.min(FOLLOW_MS, left), signal);
    reply = await send("GET", `calls/${call}`, origin);
    if (!isParked(reply) || (reply.status === "working" && left <= 0)) return reply;
    await news;
    if (reply.status === "awaiting_approval") from = performance.now();
  }
  return cancel(call, origin);
}

/** @param {number} ms @param {AbortSignal} [signal] @returns {Promise<void>} */
function newsOrTimeout(ms, signal) {
  return new Promise((resolve) => {
    const end = () => {
      stopListening();
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const stopListening = on("notice", ({ kind }) => ["progress", "assistant"].includes(kind) || end());
    const timer = setTimeout(end, ms);
    signal?.addEventListener("abort", end);
  });
}

/**
 * A request that is lost is sent again just as it was, so with the same idempotency key.
 * @param {string} method
 * @param {string} path
 * @param {Origin} origin
 * @param {Record<string, string>} [extra]
 * @param {string} [body]
 * @returns {Promise<Reply>}
 */
async function send(method, path, origin, extra, body) {
  const headers = {
    "Content-Type": "application/json",
    "Handrail-Origin": origin,
    "X-CSRFToken": csrfToken(),
    ...extra,
  };
  for (const pause of [0, ...RETRY_AFTER_MS]) {
    if (pause) await sleep(pause);
    try {
      const signal = AbortSignal.timeout(TIMEOUT_MS);
      const response = await fetch(`${manifest.api}/${path}`, { method, headers, body, signal });
      const reply = await response.json();
      if (reply.status && reply.data?.faults?.[0]?.rule !== "try_again") return reply;
    } catch {
      // No answer, or a proxy's error page: either way, ask again.
    }
  }
  return ownReply("refused", "lost", origin);
}

/** A proposal is not waited for: its batch is reviewed later, whole. @param {Reply} reply */
function isParked(reply) {
  return reply.status === "working" || (reply.status === "awaiting_approval" && !reply.data.batch);
}

/** @param {Reply["status"]} status @param {string} rule @param {Origin} origin @returns {Reply} */
function ownReply(status, rule, origin) {
  const text = manifest.words[rule];
  const faults = [{ rule, reason: text, remedy: "" }];
  const reply = { status, text, data: { faults }, version: null, next: [] };
  return origin === "page" ? { ...reply, messages: [{ text: manifest.words[`${rule}OnPage`] ?? text }] } : reply;
}

/** The cookie comes first, because signing in again in another tab replaces the token. */
export function csrfToken() {
  const prefix = `${manifest.csrf.cookie}=`;
  const cookie = document.cookie.split("; ").find((each) => each.startsWith(prefix));
  return cookie?.slice(prefix.length) ?? manifest.csrf.token;
}

/** `crypto.randomUUID` is missing on plain HTTP, where the page must still work by hand. */
export function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** @param {number} ms */
function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
