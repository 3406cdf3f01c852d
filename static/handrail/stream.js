/**
 * The browser's one event stream. One tab holds it, and repeats what it hears to the others.
 *
 * A browser gives all its tabs six connections to a site, so they cannot each have one. The tabs
 * agree over a BroadcastChannel: plain HTTP has no Web Locks, and some phones no SharedWorker.
 * A tab asks who holds the stream, and takes it if nobody answers. Of two holders, the later stays.
 */

/** @import { Notice } from "./manifest.js" */
import { manifest } from "./manifest.js";

/** @typedef {{type: "ask" | "hold" | "leave", claim?: number, notice?: Notice}} Message */

const ANSWER_MS = 250;
/** The server says that it is alive every 20 seconds, and that it is ready at once. */
const SILENCE_MS = { opening: 10_000, open: 45_000 };
const RETRY_MS = { first: 500, slowest: 15_000 };

const channel = new BroadcastChannel("handrail:stream");
/** @type {(notice: Notice) => void} */
let deliver = () => {};
/** @type {EventSource | null} */
let source = null;
/** When this tab took the stream, or 0 if another has it. */
let claim = 0;
let latestClaim = 0;
/** Whether a change may have been announced that this tab did not hear of. */
let behind = true;
let failures = 0;
let timer = 0;

/**
 * @param {(notice: Notice) => void} listener
 *   It hears `ready` whenever it may have missed something, and `lost` when the stream fails.
 */
export function listen(listener) {
  deliver = listener;
  channel.onmessage = ({ data }) => hear(data);
  document.addEventListener("visibilitychange", () => document.hidden || ask());
  window.addEventListener("online", () => (claim ? connect() : ask()));
  window.addEventListener("pagehide", leave);
  window.addEventListener("pageshow", ({ persisted }) => persisted && ask());
  document.addEventListener("freeze", leave);
  document.addEventListener("resume", ask);
  ask();
}

function ask() {
  if (claim) return answer();
  post({ type: "ask" });
  after(ANSWER_MS * (1 + Math.random()), take);
}

/** Whoever asks may have just signed in, so a stream that has failed is tried again now. */
function answer() {
  post({ type: "hold", claim });
  if (!source) connect();
}

function take() {
  claim = Math.max(Date.now(), latestClaim + 1) + Math.random();
  post({ type: "hold", claim });
  connect();
}

function leave() {
  if (claim) post({ type: "leave" });
  close();
  clearTimeout(timer);
  [claim, behind] = [0, true];
}

/** @param {Message} message */
function hear({ type, claim: theirs = 0, notice }) {
  if (type === "ask") return void (claim && answer());
  if (type === "leave") return void (claim || ask());
  latestClaim = Math.max(latestClaim, theirs);
  if (claim > theirs) return post({ type: "hold", claim });
  close();
  claim = 0;
  after(SILENCE_MS.open + RETRY_MS.slowest, ask);
  if (behind) pass({ kind: "ready" });
  if (notice) pass(notice);
}

function connect() {
  close();
  source = new EventSource(manifest.events);
  source.onerror = fail;
  source.onmessage = ({ data }) => {
    failures = 0;
    after(SILENCE_MS.open, fail);
    share(JSON.parse(data));
  };
  after(SILENCE_MS.opening, fail);
}

/** An EventSource would give up after an error page, and all browsers would come back together. */
function fail() {
  close();
  after(Math.min(RETRY_MS.first * 2 ** failures++, RETRY_MS.slowest) * (0.5 + Math.random() / 2), connect);
  share({ kind: "lost" });
}

function close() {
  source?.close();
  source = null;
}

/** @param {Notice} notice */
function share(notice) {
  post({ type: "hold", claim, notice });
  pass(notice);
}

/** @param {Notice} notice */
function pass(notice) {
  behind = false;
  if (notice.kind !== "alive") deliver(notice);
}

/** @param {Message} message */
function post(message) {
  channel.postMessage(message);
}

/** A tab waits for one thing at a time. @param {number} ms @param {() => void} then */
function after(ms, then) {
  clearTimeout(timer);
  timer = setTimeout(then, ms);
}
