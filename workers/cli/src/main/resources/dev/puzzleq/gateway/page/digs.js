// This player's digs, from the stroke until the grid shows them. They are sent in order, a batch at a time.

import { isTemporary, newIdempotencyKey } from "./api.js";
import { saved } from "./saved.js";

/**
 * @import { Reply } from "./api.js"
 * @import { Connection } from "./connection.js"
 * @import { Grid } from "./grid.js"
 */

const BATCH_CELLS = 2000;
const UNANSWERED = Infinity;

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** The digs for one grid. A grid that replaces it gets its own. */
export class Digs {
  /**
   * The cells that the grid does not show yet, each with the version that its reply named.
   * @type {Map<number, number>}
   */
  pending = new Map();
  #grid;
  #connection;
  #onRefused;
  #sending = false;
  #abandoned = new AbortController();

  /**
   * @param {Grid} grid
   * @param {Connection} connection
   * @param {(count: number, reply: Reply) => void} onRefused
   */
  constructor(grid, connection, onRefused) {
    this.#grid = grid;
    this.#connection = connection;
    this.#onRefused = onRefused;
  }

  /** The cells that would be lost if the page closed now. */
  get unanswered() {
    return [...this.pending.keys()].filter((cell) => this.pending.get(cell) === UNANSWERED);
  }

  /** @param {number} cell */
  add(cell) {
    if (this.#grid.colour[cell] || this.pending.has(cell)) return;
    this.pending.set(cell, UNANSWERED);
    if (!this.#sending) this.#sendAll();
  }

  /** Forgets the digs that the grid has caught up with. */
  settle() {
    for (const [cell, version] of this.pending) {
      if (this.#grid.colour[cell] || version <= this.#grid.version) this.pending.delete(cell);
    }
  }

  /** Sends nothing more, and returns how many digs had no answer. */
  abandon() {
    const { length } = this.unanswered;
    this.pending.clear();
    this.#abandoned.abort();
    return length;
  }

  async #sendAll() {
    this.#sending = true;
    for (;;) {
      await pause(20); // The cells of a stroke gather meanwhile.
      const cells = this.unanswered.slice(0, BATCH_CELLS);
      if (cells.length === 0) break;
      await this.#sendBatch(cells);
    }
    this.#sending = false;
  }

  /**
   * Repeats one request under one idempotency key, until it is answered or the grid shows its cells.
   * @param {number[]} cells
   */
  async #sendBatch(cells) {
    const { n } = this.#grid;
    const places = cells.map((cell) => [(cell % n) + 1, Math.floor(cell / n) + 1]);
    const request = { op: "remove", cells: places, by: saved.player || undefined };
    const key = newIdempotencyKey();
    const left = () => cells.filter((cell) => this.pending.has(cell));
    while (left().length > 0) {
      // Without the stream, the page would not know if the grid had been replaced.
      if (!this.#connection.inStep) {
        await pause(100);
        continue;
      }
      const reply = await this.#connection.call(request, key, this.#abandoned.signal);
      if (isTemporary(reply) || reply.status === 401) {
        await pause(1000);
        continue;
      }
      const answered = left();
      for (const cell of answered) this.pending.set(cell, reply.ok ? (reply.version ?? 0) : 0);
      this.settle();
      if (!reply.ok && answered.length > 0) this.#onRefused(answered.length, reply);
      return;
    }
  }
}
