// Which part of the grid is in view. Lengths on the screen are in CSS pixels.

const MARGIN = 16;
const LARGEST_CELL = 96;

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

export class Camera {
  n = 1;
  width = 0;
  height = 0;
  /** The side of a cell. */
  scale = 1;
  /** Where the grid's top left corner is. */
  left = 0;
  top = 0;

  get #wholeScale() {
    return clamp((Math.min(this.width, this.height) - 2 * MARGIN) / this.n, 0.01, LARGEST_CELL);
  }

  /** Shows all of the grid. */
  fit(n = this.n) {
    this.n = n;
    this.scale = this.#wholeScale;
    this.pan(0, 0);
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    const whole = this.scale <= this.#wholeScale;
    this.width = width;
    this.height = height;
    if (whole) this.fit();
    else this.zoom(1);
  }

  /**
   * The point (x, y) stays where it is.
   * @param {number} factor
   */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const scale = clamp(this.scale * factor, this.#wholeScale, LARGEST_CELL);
    const shrink = 1 - scale / this.scale;
    this.scale = scale;
    this.pan((x - this.left) * shrink, (y - this.top) * shrink);
  }

  /**
   * The grid never leaves the view, and is centred where it fits.
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    /** @type {(edge: number, room: number) => number} */
    const bounded = (edge, room) => {
      const spare = room - this.n * this.scale;
      return spare >= 2 * MARGIN - 1 ? spare / 2 : clamp(edge, spare - MARGIN, MARGIN);
    };
    this.left = bounded(this.left + dx, this.width);
    this.top = bounded(this.top + dy, this.height);
  }

  /**
   * Pans just enough to show a cell.
   * @param {Point} cell
   */
  reveal({ x, y }) {
    /** @type {(at: number, room: number) => number} */
    const shift = (at, room) => clamp(at, MARGIN, room - MARGIN - this.scale) - at;
    this.pan(shift(this.left + x * this.scale, this.width), shift(this.top + y * this.scale, this.height));
  }

  /**
   * The cell under a point. It may lie outside the grid.
   * @param {Point} point
   */
  cellAt({ x, y }) {
    return { x: Math.floor((x - this.left) / this.scale), y: Math.floor((y - this.top) / this.scale) };
  }
}

/** @typedef {{x: number, y: number}} Point */
