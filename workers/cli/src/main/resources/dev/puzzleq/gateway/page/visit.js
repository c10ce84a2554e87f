// Everything that the page knows while one name is open: the grid, the player's digs, and who dug what.

import { isTemporary, newIdempotencyKey } from "./api.js";
import { Connection } from "./connection.js";
import { Digs, pause } from "./digs.js";
import { Grid } from "./grid.js";
import { saved } from "./saved.js";
import { counted, sentence } from "./text.js";

/** @import { GridEvent, Reply, Snapshot } from "./api.js" */

/** `by` is anybody's word, so the number of different ones needs a bound. */
const MOST_DIGGERS = 1000;

export class Visit {
  /** @type {Grid | null} */
  grid = null;
  /** @type {Digs | null} */
  digs = null;
  /** Whether the gateway has said that there is no such grid. */
  missing = false;
  /**
   * The cells that each `by` has opened.
   * @type {Map<string, number>}
   */
  diggers = new Map();
  /** The cells that came with no `by`, or in a snapshot while the page caught up. */
  uncredited = 0;
  /** A change of the whole grid that is under way, or "". */
  doing = "";
  /** What the player must be told. It stays until it is dismissed. */
  notice = "";
  #refused = 0;

  /**
   * @param {string} name
   * @param {() => void} changed
   */
  constructor(name, changed) {
    this.name = name;
    this.changed = changed;
    this.connection = new Connection(name, this);
  }

  get busy() {
    return Boolean(this.digs?.pending.size);
  }

  close() {
    this.digs?.abandon();
    this.connection.close();
  }

  dismiss() {
    this.notice = "";
    this.#refused = 0;
    this.changed();
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  dig(x, y) {
    if (this.connection.mayWrite && this.grid?.isInside(x, y)) this.digs?.add(y * this.grid.n + x);
    this.changed();
  }

  /**
   * Makes, replaces or deletes the grid.
   * @param {{op: "create", n: number, replace?: boolean} | {op: "delete"}} change
   */
  async change(change) {
    if (this.doing) return;
    this.doing = change.op === "create" ? "Making the grid…" : "Deleting the grid…";
    this.dismiss();
    const request = { ...change, by: saved.player || undefined };
    const key = newIdempotencyKey();
    // Long afterwards, the grid may hold work that the player never agreed to destroy.
    const until = performance.now() + 5000;
    let reply = await this.connection.call(request, key);
    while (isTemporary(reply) && performance.now() < until) {
      await pause(1000);
      reply = await this.connection.call(request, key);
    }
    this.doing = "";
    if (isTemporary(reply)) this.notice = "No answer came. If the grid does not change, try again.";
    else if (reply.code === "ALREADY_EXISTS") this.notice = "Somebody made this grid first, so you have joined theirs.";
    else if (!reply.ok) this.notice = `Nothing was changed. ${sentence(reply.message)}`;
    else if (change.op === "create" && !this.connection.inStep) this.missing = false;
    this.connection.wake();
    this.changed();
  }

  /** @param {GridEvent} event */
  apply(event) {
    const { grid } = this;
    if (event.op === "snapshot") this.#catchUp(event);
    else if (event.op === "create") this.#replace(new Grid(event.n, event.version), event.by);
    else if (event.op === "delete") this.#replace(null, event.by);
    else if (event.op === "remove" && grid) {
      this.#credit(event.by, grid.open(event.cells.map(([x, y]) => (y - 1) * grid.n + x - 1)));
      grid.version = event.version;
      grid.rooms = event.rooms;
    }
    this.digs?.settle();
  }

  /** @param {Snapshot} snapshot */
  #catchUp(snapshot) {
    const dug = this.grid?.dugIn(snapshot);
    const grid = (dug && this.grid) || new Grid(snapshot.n, snapshot.version);
    const opened = grid.open(dug ?? grid.dugIn(snapshot) ?? []);
    grid.version = snapshot.version;
    grid.rooms = snapshot.rooms;
    if (dug) this.uncredited += opened;
    else this.#replace(grid);
  }

  /**
   * @param {Grid | null} grid
   * @param {string} [by]
   */
  #replace(grid, by) {
    const lost = this.digs?.abandon();
    const news = `The grid was ${grid ? "replaced" : "deleted"}`;
    if (lost) this.notice = `${news}, so the page gave up ${counted(lost, "waiting dig")}.`;
    else if (this.grid && by !== saved.player) this.notice ||= `${news}.`;
    this.grid = grid;
    this.missing = !grid;
    this.digs = grid && new Digs(grid, this.connection, (count, reply) => this.#refuse(count, reply));
    this.diggers.clear();
    this.uncredited = 0;
  }

  /**
   * @param {string | undefined} by
   * @param {number} cells
   */
  #credit(by, cells) {
    if (!by || (this.diggers.size >= MOST_DIGGERS && !this.diggers.has(by))) this.uncredited += cells;
    else if (cells > 0) this.diggers.set(by, (this.diggers.get(by) ?? 0) + cells);
  }

  /**
   * @param {number} count
   * @param {Reply} reply
   */
  #refuse(count, reply) {
    this.#refused += count;
    this.notice = `${counted(this.#refused, "dig")} failed. ${sentence(reply.message)}`;
    this.changed();
  }
}
