// One browser window on the page. It reads the grid from the canvas's pixels, as a person would.

import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { eventually, PATIENCE_MS } from "./servers.js";

export const launchBrowser = () => chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });

export const DESK = { viewport: { width: 1000, height: 700 } };
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** Runs in the browser. Finds the grid, which is opaque, and the colour in the middle of each cell. */
function readCanvas(canvas, n) {
  const { width, height } = canvas;
  const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
  const pixel = (x, y) => data.subarray(4 * (Math.floor(y) * width + Math.floor(x))).subarray(0, 4);
  let [left, top] = [0, 0];
  while (left < width && !pixel(left, height / 2)[3]) left++;
  while (top < height && !pixel(width / 2, top)[3]) top++;
  const side = (width - 2 * left) / n;
  const middles = Array.from({ length: n }, (_, i) => (i + 0.5) * side);
  const box = canvas.getBoundingClientRect();
  const colours = middles.map((y) => middles.map((x) => [...pixel(left + x, top + y)].slice(0, 3)));
  return { left: box.left + left, top: box.top + top, side, colours };
}

export class Window {
  /** Uncaught errors, and breaches of the Content-Security-Policy. */
  faults = [];

  static async open(browser, url, device = DESK) {
    const window = new Window();
    const page = (window.page = await browser.newPage(device));
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => window.faults.push(error.stack));
    await page.exposeFunction("reportFault", (fault) => window.faults.push(fault));
    await page.addInitScript(() => {
      addEventListener("securitypolicyviolation", (event) => globalThis.reportFault(event.violatedDirective));
      // A page on plain HTTP has this only under a loopback name.
      delete Crypto.prototype.randomUUID;
    });
    await page.goto(url);
    return window;
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Waits until an element is in sight, with this text. */
  shows(selector, text) {
    return eventually(async () => {
      assert.ok(await this.page.isVisible(selector), `${selector} is not in sight`);
      (text instanceof RegExp ? assert.match : assert.equal)(await this.page.textContent(selector), text);
    });
  }

  /** The whole grid must be in view. */
  async look() {
    await this.shows("#size", /×/);
    const n = parseInt(await this.page.textContent("#size"));
    return this.page.locator("canvas").evaluate(readCanvas, n);
  }

  /** As `show` gives them, and with `?` for a dig that is pending. */
  async rows() {
    const sign = (rgb) => (Math.min(...rgb) === 255 ? "?" : Math.max(...rgb) < 128 ? "#" : ".");
    return (await this.look()).colours.map((row) => row.map(sign).join(""));
  }

  showsRow(y, row) {
    return eventually(async () => assert.equal((await this.rows())[y - 1], row));
  }

  /** Where cells are on the screen. They are given as `[x, y]`, from 1. */
  async pointsOf(...cells) {
    const { left, top, side } = await this.look();
    return cells.map(([x, y]) => ({ x: left + (x - 0.5) * side, y: top + (y - 0.5) * side }));
  }

  /** Jumps from cell to cell with the button down, so the page has to fill in the way. */
  async drag(...cells) {
    const { mouse } = this.page;
    const [first, ...rest] = await this.pointsOf(...cells);
    await mouse.move(first.x, first.y);
    await mouse.down();
    for (const { x, y } of rest) await mouse.move(x, y);
    await mouse.up();
  }

  /** Each argument has the places of all the fingers at one moment. */
  async touch(...moments) {
    const devtools = await this.page.context().newCDPSession(this.page);
    let fingers = 0;
    for (const touchPoints of [...moments, []]) {
      const type = touchPoints.length > fingers ? "touchStart" : touchPoints.length ? "touchMove" : "touchEnd";
      fingers = touchPoints.length;
      await devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
  }

  diggers() {
    const read = (items) => items.map((item) => [item.firstChild.textContent, Number(item.lastChild.textContent)]);
    return this.page.locator("#diggers li").evaluateAll(read);
  }

  /** Hands this window's digs to `handle`, in place of the gateway, and returns the growing list of them. */
  async interceptDigs(handle) {
    const digs = [];
    await this.page.route("**/v1/wallgrid/*", (route) => {
      const request = route.request();
      if (!request.postDataJSON().cells?.length) return route.continue();
      digs.push({ key: request.headers()["idempotency-key"], body: request.postData() });
      return handle(route, digs.length);
    });
    return digs;
  }
}
