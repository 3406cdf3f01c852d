/** Giving the browser's agent the tools that exist now. */

/** @import { Action, Reply } from "./manifest.js" */
import { run } from "./calls.js";
import { on } from "./events.js";
import { manifest } from "./manifest.js";

/**
 * @typedef {object} ModelContext
 * @property {(tool: object, options: object) => unknown} registerTool
 * @property {(name: string) => void} [unregisterTool] Only older versions of Chrome have it.
 * @property {(ready: Promise<unknown>) => void} [waitForToolsUntil] From Chrome 160.
 *
 * @typedef {{controller: AbortController, running: number, failed: boolean}} Registration
 * @typedef {(state: "found" | "blocked" | "absent", count: number) => void} Report
 */

/** @param {Report} report */
export function offerTools(report) {
  /** @type {ModelContext | undefined} */
  const context = Reflect.get(document, "modelContext") ?? Reflect.get(navigator, "modelContext");
  if (!context?.registerTool) return report("absent", 0);
  const roster = new Roster(context, report);
  // Where the agent would never hear of a change, it gets every tool at once. The server refuses
  // one that does not exist yet, and says what would unlock it.
  const announces = "ontoolchange" in context && !new URLSearchParams(location.search).has("all-tools");
  if (announces) on("status", ({ tools }) => roster.want(tools));
  else roster.want(manifest.everyTool);
}

/** Some hosts allow few registration changes, so only a tool that came or went is touched. */
class Roster {
  /** @type {Map<string, Registration>} */
  #registered = new Map();
  /** @type {string[]} */
  #wanted = [];
  #context;
  #report;

  /** @param {ModelContext} context @param {Report} report */
  constructor(context, report) {
    this.#context = context;
    this.#report = report;
  }

  /** @param {string[]} names */
  want(names) {
    this.#wanted = names;
    for (const [name, { running }] of this.#registered) {
      // Up to Chrome 152, a tool that is removed during its own call loses its result.
      if (!names.includes(name) && !running) this.#remove(name);
    }
    const adding = names.flatMap((name) => {
      const action = manifest.actions[name];
      return action && !this.#registered.has(name) ? [this.#add(action)] : [];
    });
    if (adding.length) this.#context.waitForToolsUntil?.(Promise.all(adding));
    this.#tell();
  }

  /** @param {Action} action */
  async #add(action) {
    const { name, title, description, inputSchema, annotations } = action;
    const registration = { controller: new AbortController(), running: 0, failed: false };
    const { signal } = registration.controller;
    this.#registered.set(name, registration);
    /** @param {unknown} input @param {{signal?: AbortSignal}} [client] */
    const execute = (input, client) => this.#execute(action, registration, input, client?.signal);
    try {
      const { outputSchema, exposedTo } = manifest;
      const tool = { name, title, description, inputSchema, outputSchema, annotations, execute };
      await this.#context.registerTool(tool, exposedTo.length ? { signal, exposedTo } : { signal });
    } catch {
      registration.failed = true;
      this.#tell();
    }
  }

  /** @param {string} name */
  #remove(name) {
    try {
      this.#context.unregisterTool?.(name);
    } catch {
      // It was never accepted, so there is nothing to take back.
    }
    this.#registered.get(name)?.controller.abort();
    this.#registered.delete(name);
  }

  /**
   * @param {Action} action
   * @param {Registration} registration
   * @param {unknown} input
   * @param {AbortSignal} [signal]
   */
  async #execute(action, registration, input, signal) {
    registration.running += 1;
    const options = { signal, patience: manifest.waitSeconds };
    const reply = await run(action.name, parsed(input), "webmcp", options);
    setTimeout(() => {
      registration.running -= 1;
      this.want(this.#wanted);
    });
    return forModel(action, reply);
  }

  #tell() {
    const all = [...this.#registered.values()];
    const accepted = all.filter(({ failed }) => !failed).length;
    this.#report(all.length && !accepted ? "blocked" : "found", accepted);
  }
}

/** A host that was written for an older Chrome may pass JSON text. @param {unknown} input */
function parsed(input) {
  try {
    return typeof input === "string" ? JSON.parse(input) : input;
  } catch {
    return input;
  }
}

/** Leave `data` out where the text says it all. @param {Action} action @param {Reply} reply */
function forModel(action, reply) {
  const { data, ...rest } = reply;
  const onlyFaults = Object.keys(data ?? {}).every((key) => key === "faults");
  return (reply.status === "ok" ? action.textSaysAll : onlyFaults) ? rest : reply;
}
