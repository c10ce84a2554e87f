// The page's copy of a grid: which cells are floor, and the colour of each room.
// A cell is a number, y * n + x, with x and y from 0. The API counts them from 1.

export const COLOURS = 12;

/** Rooms that come this many cells near each other should differ in colour. */
const NEAR = 2;

/** A larger room keeps its colour whatever comes near, since changing it would be slow and startling. */
const LARGEST_TO_RECOLOUR = 4000;

export class Grid {
  rooms = 0;
  /** For each floor cell, its room, which is named after one of its cells. */
  #room;
  /** For each floor cell, the next of its room, in a ring. */
  #next;
  /** For each room, its number of cells. */
  #size;
  /** For each room, how many of its cells it had before the present dig. */
  #weight;
  /** For each colour, how many rooms have it. */
  #uses = new Int32Array(COLOURS + 1);
  #changedFrom = Infinity;
  #changedTo = 0;

  /**
   * @param {number} n
   * @param {number} version
   */
  constructor(n, version) {
    this.n = n;
    this.version = version;
    /** For each cell, 0 if it is wall, or else its room's colour, from 1. */
    this.colour = new Uint8Array(n * n);
    this.#room = new Int32Array(n * n);
    this.#next = new Int32Array(n * n);
    this.#size = new Int32Array(n * n);
    this.#weight = new Int32Array(n * n);
  }

  /**
   * The outer ring must stay.
   * @param {number} x
   * @param {number} y
   */
  isInside(x, y) {
    return x > 0 && y > 0 && x < this.n - 1 && y < this.n - 1;
  }

  /**
   * The cells that a snapshot adds to this grid, or null if digging alone cannot have led to it.
   * @param {import("./api.js").Snapshot} snapshot
   */
  dugIn({ n, version, rows }) {
    if (n !== this.n || version < this.version) return null;
    const dug = [];
    for (let y = 0, cell = 0; y < n; y++) {
      for (let x = 0; x < n; x++, cell++) {
        const floor = rows[y][x] === ".";
        if (!floor && this.colour[cell]) return null;
        if (floor && !this.colour[cell]) dug.push(cell);
      }
    }
    // Each dig that raises the version opens at least one cell.
    return version - this.version > dug.length ? null : dug;
  }

  /**
   * Turns cells to floor, and returns how many were wall.
   * @param {number[]} cells
   */
  open(cells) {
    /** @type {number[]} */
    const opened = [];
    /** @type {number[]} */
    const recoloured = [];
    for (const cell of cells) {
      if (this.colour[cell]) continue;
      opened.push(cell);
      this.#room[cell] = this.#next[cell] = cell;
      this.#size[cell] = 1;
      for (const side of [cell - this.n, cell - 1, cell + 1, cell + this.n]) {
        if (this.colour[side]) this.#join(this.#room[side], this.#room[cell], recoloured);
      }
      if (!this.colour[cell]) this.#paint(cell, this.#rarestColour(0));
    }
    for (const cell of opened) this.#weight[this.#room[cell]]++;
    /** @type {Set<number>} */
    const tried = new Set();
    for (const cell of opened.concat(recoloured)) this.#setApart(cell, tried);
    return opened.length;
  }

  /** The range of cells whose colours may have changed since the last call. */
  takeChanges() {
    const range = { from: this.#changedFrom, to: this.#changedTo };
    this.#changedFrom = Infinity;
    this.#changedTo = 0;
    return range;
  }

  /**
   * The room that was larger before this dig takes in the other, and keeps its colour.
   * @param {number} a
   * @param {number} b
   * @param {number[]} recoloured Gets the cells of an older room that is taken in.
   */
  #join(a, b, recoloured) {
    if (a === b) return;
    const large = (this.#weight[a] - this.#weight[b] || this.#size[a] - this.#size[b]) >= 0 ? a : b;
    const small = large === a ? b : a;
    if (this.#weight[small]) this.#eachCell(small, (cell) => recoloured.push(cell));
    this.#paint(small, this.colour[large], large);
    this.#uses[this.colour[large]]--;
    this.#size[large] += this.#size[small];
    this.#weight[large] += this.#weight[small];
    const after = this.#next[large];
    this.#next[large] = this.#next[small];
    this.#next[small] = after;
  }

  /**
   * @param {number} room
   * @param {number} colour
   * @param {number} [name] The room's name from now on.
   */
  #paint(room, colour, name = room) {
    this.#uses[this.colour[room]]--;
    this.#uses[colour]++;
    this.#eachCell(room, (cell) => {
      this.colour[cell] = colour;
      this.#room[cell] = name;
      if (cell < this.#changedFrom) this.#changedFrom = cell;
      if (cell >= this.#changedTo) this.#changedTo = cell + 1;
    });
  }

  /**
   * @param {number} room
   * @param {(cell: number) => void} visit
   */
  #eachCell(room, visit) {
    for (let i = 0, cell = room; i < this.#size[room]; i++, cell = this.#next[cell]) visit(cell);
  }

  /**
   * Where another room of the same colour is near this cell, gives the smaller of the two a new one.
   * @param {number} cell
   * @param {Set<number>} tried The rooms that have had their turn.
   */
  #setApart(cell, tried) {
    this.#eachNeighbour(cell, (other) => {
      if (this.colour[other] !== this.colour[cell]) return;
      const room = this.#room[this.#size[this.#room[cell]] <= this.#size[this.#room[other]] ? cell : other];
      if (this.#size[room] > LARGEST_TO_RECOLOUR || tried.has(room)) return;
      tried.add(room);
      let taken = 0;
      this.#eachCell(room, (own) => this.#eachNeighbour(own, (near) => (taken |= 1 << this.colour[near])));
      this.#paint(room, this.#rarestColour(taken) || this.colour[room]);
    });
  }

  /**
   * Visits the floor of other rooms near a cell.
   * @param {number} cell
   * @param {(other: number) => void} visit
   */
  #eachNeighbour(cell, visit) {
    const { n, colour } = this;
    const room = this.#room;
    const x = cell % n;
    const y = (cell - x) / n;
    for (let row = Math.max(y - NEAR, 0); row <= Math.min(y + NEAR, n - 1); row++) {
      const last = row * n + Math.min(x + NEAR, n - 1);
      for (let other = row * n + Math.max(x - NEAR, 0); other <= last; other++) {
        if (colour[other] && room[other] !== room[cell]) visit(other);
      }
    }
  }

  /**
   * The colour that the fewest rooms have, or 0 if all are taken.
   * @param {number} taken A bit for each colour that must not be chosen.
   */
  #rarestColour(taken) {
    let best = 0;
    for (let colour = 1; colour <= COLOURS; colour++) {
      if (!(taken & (1 << colour)) && (!best || this.#uses[colour] < this.#uses[best])) best = colour;
    }
    return best;
  }
}
