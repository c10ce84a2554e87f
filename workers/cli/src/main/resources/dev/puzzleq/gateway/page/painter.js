// Draws the grid. The floor is kept as an image with a pixel for each cell, so that a frame costs
// about the same whatever the grid's size.

import { clamp } from "./camera.js";

/**
 * @import { Camera, Point } from "./camera.js"
 * @import { Grid } from "./grid.js"
 */

/** One for each of the grid's colours. The first few, which are used first, differ the most. */
const ROOMS = "ffc24b 4cc9f0 ff7a85 7ddf8a b79bff ff9a4d 3fd6bd ff9fdc 7fa2ff d3e561 d9a878 b3e6ff".split(" ");
const BYTES = ROOMS.flatMap((hex) => [0, 2, 4].map((at) => parseInt(hex.slice(at, at + 2), 16)).concat(255));
const PIXELS = new Uint32Array(Uint8Array.from([0, 0, 0, 0, ...BYTES]).buffer);

const WALL = "#394156";
const JOINT = "#2f3649";
const BORDER = "#232939";
const SHADOW = "#1a1f2e40";
const MARK = "#ffffff";

/** Cells of at least this many CSS pixels get joints and shadows. */
const DETAIL = 8;

/** @param {HTMLCanvasElement} canvas */
const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

export class Painter {
  #context;
  #camera;
  #floor = contextOf(document.createElement("canvas"));
  #image = new ImageData(1, 1);
  /** @type {Grid | null} */
  #grid = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   */
  constructor(canvas, camera) {
    this.#context = contextOf(canvas);
    this.#camera = camera;
  }

  /**
   * @param {Grid} grid
   * @param {Iterable<number>} pending
   * @param {Point | null} cursor
   */
  draw(grid, pending, cursor) {
    const { n, colour } = grid;
    const camera = this.#camera;
    const context = this.#context;
    const ratio = devicePixelRatio;
    const side = camera.scale * ratio;
    const [width, height] = [Math.round(camera.width * ratio), Math.round(camera.height * ratio)];
    if (context.canvas.width !== width || context.canvas.height !== height)
      Object.assign(context.canvas, { width, height });

    // Edges lie on whole pixels of the screen, or they would blur.
    const left = (/** @type {number} */ x) => Math.round(camera.left * ratio + x * side);
    const top = (/** @type {number} */ y) => Math.round(camera.top * ratio + y * side);
    /** @type {(x: number, y: number, columns: number, rows: number) => void} */
    const fill = (x, y, columns, rows) =>
      context.fillRect(left(x), top(y), left(x + columns) - left(x) || 1, top(y + rows) - top(y) || 1);
    const first = camera.cellAt({ x: 0, y: 0 });
    const last = camera.cellAt({ x: camera.width, y: camera.height });
    const [x0, y0, x1, y1] = [first.x, first.y, last.x + 1, last.y + 1].map((at) => clamp(at, 0, n));
    const detailed = camera.scale >= DETAIL;

    context.clearRect(0, 0, width, height);
    context.fillStyle = BORDER;
    fill(0, 0, n, n);
    context.fillStyle = WALL;
    if (n > 2) fill(1, 1, n - 2, n - 2);
    if (detailed) {
      context.fillStyle = JOINT;
      for (let x = Math.max(x0, 2); x < Math.min(x1, n - 1); x++) fill(x, 1, 0.03, n - 2);
      for (let y = Math.max(y0, 2); y < Math.min(y1, n - 1); y++) fill(1, y, n - 2, 0.03);
    }

    this.#updateFloor(grid);
    context.imageSmoothingEnabled = side < 1;
    const [columns, rows] = [x1 - x0, y1 - y0];
    const [x, y] = [camera.left * ratio + x0 * side, camera.top * ratio + y0 * side];
    context.drawImage(this.#floor.canvas, x0, y0, columns, rows, x, y, columns * side, rows * side);

    context.fillStyle = SHADOW;
    for (let y = y0; detailed && y < y1; y++) {
      for (let x = x0; x < x1; x++) if (colour[y * n + x] && !colour[(y - 1) * n + x]) fill(x, y, 1, 0.2);
    }

    context.fillStyle = MARK;
    const inset = detailed ? 0.33 : 0;
    for (const cell of pending) fill((cell % n) + inset, Math.floor(cell / n) + inset, 1 - 2 * inset, 1 - 2 * inset);

    if (cursor) {
      const size = Math.max(side, 8 * ratio);
      const corner = (side - size) / 2;
      // A dark line under the light one shows on the pale rooms.
      for (const [style, thickness] of /** @type {const} */ ([
        [BORDER, 4],
        [MARK, 2],
      ])) {
        context.strokeStyle = style;
        context.lineWidth = thickness * ratio;
        context.strokeRect(left(cursor.x) + corner, top(cursor.y) + corner, size, size);
      }
    }
  }

  /** @param {Grid} grid */
  #updateFloor(grid) {
    const { n, colour } = grid;
    if (grid !== this.#grid) {
      this.#grid = grid;
      this.#floor.canvas.width = this.#floor.canvas.height = n;
      this.#image = new ImageData(n, n);
    }
    const { from, to } = grid.takeChanges();
    if (from >= to) return;
    const pixels = new Uint32Array(this.#image.data.buffer);
    for (let cell = from; cell < to; cell++) pixels[cell] = PIXELS[colour[cell]];
    const row = Math.floor(from / n);
    this.#floor.putImageData(this.#image, 0, 0, 0, row, n, Math.ceil(to / n) - row);
  }
}
