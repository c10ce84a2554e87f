// Turns the mouse, fingers and keys into digs and moves of the camera.

import { clamp } from "./camera.js";

/**
 * @import { Camera, Point } from "./camera.js"
 * @typedef {object} Listener
 * @property {() => boolean} dragDigs Whether a plain drag digs, rather than pans.
 * @property {(cell: Point) => void} dig
 * @property {() => void} changed
 */

export const ZOOM_STEP = 1.5;

/** A finger digs only once it lifts, or has moved this far and been alone this long. A pinch must dig nothing. */
const SLOP_PX = 8;
const ALONE_MS = 120;

/** @type {Record<string, [number, number] | undefined>} */
const STEPS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-10, 0],
  End: [10, 0],
  PageUp: [0, -10],
  PageDown: [0, 10],
};

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * The cells from one to another. Each shares a side with the one before, so they make one room.
 * @param {Point} from
 * @param {Point} to
 */
export function* line(from, to) {
  const [columns, rows] = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)];
  for (let i = 0, j = 0; i <= columns && j <= rows;) {
    yield { x: from.x + i * Math.sign(to.x - from.x), y: from.y + j * Math.sign(to.y - from.y) };
    if ((2 * i + 1) * rows < (2 * j + 1) * columns) i++;
    else j++;
  }
}

export class Controls {
  /**
   * The cell that is outlined: under the mouse, or where the keys have led.
   * @type {Point | null}
   */
  cursor = null;
  /** Whether the keys moved the cursor last. */
  byKeys = false;
  #canvas;
  #camera;
  #listener;
  /** @type {Map<number, Point>} */
  #pointers = new Map();
  /**
   * The points of a stroke that are not dug yet. It is null while a drag pans.
   * @type {{points: Point[], started: number, certain: boolean} | null}
   */
  #stroke = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   * @param {Listener} listener
   */
  constructor(canvas, camera, listener) {
    this.#canvas = canvas;
    this.#camera = camera;
    this.#listener = listener;
    /** @type {<K extends keyof HTMLElementEventMap>(type: K, handle: (event: HTMLElementEventMap[K]) => void) => void} */
    const on = (type, handle) =>
      canvas.addEventListener(type, (event) => {
        handle(event);
        listener.changed();
      });
    on("pointerdown", (event) => this.#press(event));
    on("pointermove", (event) => this.#move(event));
    on("pointerup", (event) => this.#release(event));
    on("pointercancel", (event) => this.#release(event));
    on("pointerleave", () => this.byKeys || (this.cursor = null));
    on("blur", () => (this.cursor = null));
    on("focus", () => canvas.matches(":focus-visible") && this.#step(0, 0, false));
    on("contextmenu", (event) => event.preventDefault());
    on("wheel", (event) => this.#wheel(event));
    on("keydown", (event) => this.#key(event));
  }

  /** Ends any stroke, which must not go on into another grid. */
  reset() {
    this.#pointers.clear();
    this.#stroke = this.cursor = null;
  }

  /** @param {MouseEvent} event */
  #pointOf(event) {
    const { left, top } = this.#canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const point = this.#pointOf(event);
    this.#canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, point);
    const digs = this.#pointers.size === 1 && event.button === 0 && !event.shiftKey && this.#listener.dragDigs();
    const certain = event.pointerType !== "touch";
    this.#stroke = digs ? { points: [point], started: event.timeStamp, certain } : null;
    if (certain) this.#digStroke();
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const point = this.#pointOf(event);
    const before = this.#pointers.get(event.pointerId);
    this.cursor = event.pointerType !== "touch" && this.#listener.dragDigs() ? this.#camera.cellAt(point) : null;
    this.byKeys = false;
    if (!before) return;
    const other = [...this.#pointers.values()].find((each) => each !== before);
    this.#pointers.set(event.pointerId, point);
    const stroke = this.#stroke;
    if (stroke) {
      stroke.points.push(point);
      stroke.certain ||= event.timeStamp - stroke.started > ALONE_MS && distance(stroke.points[0], point) > SLOP_PX;
      if (stroke.certain) this.#digStroke();
    } else if (other) {
      this.#camera.pan((point.x - before.x) / 2, (point.y - before.y) / 2);
      const factor = (distance(point, other) || 1) / (distance(before, other) || 1);
      this.#camera.zoom(factor, (point.x + other.x) / 2, (point.y + other.y) / 2);
    } else {
      this.#camera.pan(point.x - before.x, point.y - before.y);
    }
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (event.type === "pointerup") this.#digStroke();
    this.#pointers.delete(event.pointerId);
    this.#stroke = null;
  }

  #digStroke() {
    if (!this.#stroke) return;
    const cells = this.#stroke.points.map((point) => this.#camera.cellAt(point));
    cells.forEach((to, i) => {
      for (const cell of line(cells[i - 1] ?? to, to)) this.#listener.dig(cell);
    });
    this.#stroke.points = this.#stroke.points.slice(-1);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const { x, y } = this.#pointOf(event);
    // A pinch on a touchpad comes as small turns of the wheel with Ctrl held.
    const rate = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? (event.ctrlKey ? 0.01 : 0.002) : 0.05;
    this.#camera.zoom(Math.exp(clamp(-event.deltaY * rate, -0.5, 0.5)), x, y);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = STEPS[event.key];
    if (step) this.#step(...step, event.shiftKey);
    else if (event.key === " " || event.key === "Enter") this.#step(0, 0, true);
    else if (event.key === "+" || event.key === "=") this.#camera.zoom(ZOOM_STEP);
    else if (event.key === "-") this.#camera.zoom(1 / ZOOM_STEP);
    else if (event.key === "0") this.#camera.fit();
    else return;
    if (this.cursor) this.#camera.reveal(this.cursor);
    event.preventDefault();
  }

  /**
   * Moves the cursor, which starts in the middle of the view.
   * @param {number} dx
   * @param {number} dy
   * @param {boolean} digs
   */
  #step(dx, dy, digs) {
    const { n, width, height } = this.#camera;
    const at = this.cursor ?? this.#camera.cellAt({ x: (width - 1) / 2, y: (height - 1) / 2 });
    const from = { x: clamp(at.x, 0, n - 1), y: clamp(at.y, 0, n - 1) };
    this.cursor = { x: clamp(from.x + dx, 0, n - 1), y: clamp(from.y + dy, 0, n - 1) };
    if (digs) for (const cell of line(from, this.cursor)) this.#listener.dig(cell);
    this.byKeys = true;
  }
}
