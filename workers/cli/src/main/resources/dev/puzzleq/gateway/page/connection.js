// Keeps one grid's stream open, opens it again when it ends, and knows who is away meanwhile.

import { checkSlashes, follow, isTemporary, send } from "./api.js";
import { saved } from "./saved.js";

/**
 * @import { GridEvent, Reply } from "./api.js"
 * @typedef {"connecting" | "live" | "no-worker" | "no-gateway" | "unavailable"} Reach
 * @typedef {Reach | "locked" | "forbidden" | "refused"} State
 * @typedef {object} Listener
 * @property {{version: number, rooms: number} | null} grid The copy that it has.
 * @property {boolean} busy Whether it needs the stream even while the tab is hidden.
 * @property {(event: GridEvent) => void} apply
 * @property {() => void} changed
 */

const SLOW_MS = 3000;
const PROBE_MS = 5000;
/** A browser allows six connections to a host, so hidden tabs must give theirs up. */
const HIDDEN_MS = 8000;

export class Connection {
  /** @type {State} */
  state = "connecting";
  /** The gateway's words for the state, if it gave any. */
  detail = "";
  /** Whether the stream is open and has caught up, so that the listener's copy can be trusted. */
  inStep = false;
  mayWrite = true;
  #name;
  #listener;
  #closed = new AbortController();
  #attempt = new AbortController();
  #endNap = () => {};
  #calls = 0;
  #lastHeard = 0;
  #lastVisible = performance.now();
  #ticker = setInterval(() => this.#tick(), 500);

  /**
   * @param {string} name
   * @param {Listener} listener
   */
  constructor(name, listener) {
    this.#name = name;
    this.#listener = listener;
    document.addEventListener("visibilitychange", () => this.wake(), { signal: this.#closed.signal });
    queueMicrotask(() => this.#run());
  }

  close() {
    clearInterval(this.#ticker);
    this.#closed.abort();
    this.restart();
  }

  /** Tries now, if it was waiting to try again. */
  wake() {
    this.#endNap();
  }

  /** Drops the stream and opens another, as after a change of token. */
  restart() {
    this.inStep = false;
    this.#attempt.abort();
    this.#set("connecting");
    this.wake();
  }

  /**
   * Runs a job, and learns from it whether a worker is there.
   * @param {object} request
   * @param {string} [idempotencyKey]
   * @param {AbortSignal} [signal]
   */
  async call(request, idempotencyKey, signal = this.#closed.signal) {
    this.#calls++;
    const slow = setTimeout(() => this.#set("no-worker"), SLOW_MS);
    const reply = await send(this.#name, request, signal, idempotencyKey);
    clearTimeout(slow);
    this.#calls--;
    this.#lastHeard = performance.now();
    if (signal.aborted || !this.inStep) return reply;
    if (reply.status === 401) this.restart();
    else if (isTemporary(reply)) this.#fail(reply);
    else this.#set("live");
    return reply;
  }

  async #run() {
    while (!this.#closed.signal.aborted) {
      const { signal } = (this.#attempt = new AbortController());
      if (!this.#isIdle()) {
        const failure = await this.#follow(signal).catch((error) => ({
          ok: false,
          status: 200,
          message: String(error),
        }));
        this.inStep = false;
        if (signal.aborted) continue;
        if (failure) this.#fail(failure);
        else this.#set("connecting");
      }
      // Chance spreads out the pages that lost a gateway together.
      const delay = (this.state === "connecting" ? 300 : 1500) * (1 + Math.random());
      const needsPerson = ["locked", "forbidden", "refused"].includes(this.state);
      await new Promise((resolve) => {
        this.#endNap = () => resolve(null);
        setTimeout(resolve, needsPerson ? 30_000 : delay);
      });
    }
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<Reply | null>} Why the stream did not open, or null once it has ended.
   */
  async #follow(signal) {
    const unsafe = this.#name.includes("/") && (await checkSlashes(signal));
    if (unsafe) return unsafe;
    const count = await this.call({ op: "count" }, undefined, signal);
    if (!count.ok && count.code !== "NOT_FOUND") return count;
    // Removing no cells changes nothing, but a token that may only read is refused it.
    const trial = saved.token ? await this.call({ op: "remove", cells: [] }, undefined, signal) : count;
    if (isTemporary(trial)) return trial;
    this.mayWrite = trial.status !== 403;
    if (!count.ok) return count;

    // A stream does not announce that no snapshot will come, so only ask for none when the copy is current.
    const { grid } = this.#listener;
    const current = grid !== null && grid.version === count.version && grid.rooms === count.rooms;
    const heard = () => {
      this.inStep = true;
      this.#lastHeard = performance.now();
      this.#set("live");
    };
    return follow(this.#name, current ? count.version : undefined, signal, {
      opened: () => current && heard(),
      event: (event) => {
        this.#listener.apply(event);
        heard();
      },
    });
  }

  /** @param {Reply} reply */
  #fail({ status, code, message }) {
    if (code === "NOT_FOUND") {
      this.#listener.apply({ op: "delete" });
      this.#set("live");
    } else if (status === 401) this.#set("locked");
    else if (status === 403 && saved.token) this.#set("forbidden", message);
    else if (code === "NO_REPLY" || code === "DEADLINE_EXCEEDED") this.#set("no-worker");
    else if (code === "UNAVAILABLE") this.#set("unavailable", message);
    else if (isTemporary({ ok: false, status, message })) this.#set("no-gateway");
    else this.#set("refused", message);
  }

  #isIdle() {
    return document.hidden && !this.#listener.busy && performance.now() - this.#lastVisible > HIDDEN_MS;
  }

  #tick() {
    if (!document.hidden) this.#lastVisible = performance.now();
    if (!this.inStep) return;
    if (this.#isIdle()) this.restart();
    // A stream is as silent when the worker is away as when nobody digs.
    else if (!document.hidden && !this.#calls && performance.now() - this.#lastHeard > PROBE_MS) {
      this.call({ op: "count" });
    }
  }

  /** @param {State} state */
  #set(state, detail = "") {
    this.state = state;
    this.detail = detail;
    if (!this.#closed.signal.aborted) this.#listener.changed();
  }
}
