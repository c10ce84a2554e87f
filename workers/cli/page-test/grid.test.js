// The parts of the page that need no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { line } from "../src/main/resources/dev/puzzleq/gateway/page/controls.js";
import { Grid } from "../src/main/resources/dev/puzzleq/gateway/page/grid.js";

/** For each floor cell, the first cell of its room, found by flooding. */
function flood({ n, colour }) {
  const rooms = new Map();
  colour.forEach((_, first) => {
    for (const stack = [first]; stack.length > 0;) {
      const cell = stack.pop();
      if (!colour[cell] || rooms.has(cell)) continue;
      rooms.set(cell, first);
      stack.push(cell - n, cell - 1, cell + 1, cell + n);
    }
  });
  return rooms;
}

test("a room has one colour, and a room across a wall has another", () => {
  const n = 30;
  const grid = new Grid(n, 1);
  let seed = 1;
  const inside = () => 1 + ((seed = (seed * 48271) % 2147483647) % (n - 2));
  for (let step = 0; step < 400; step++) {
    grid.open([inside() * n + inside(), inside() * n + inside()]);
    const rooms = flood(grid);
    for (const [cell, room] of rooms) {
      assert.equal(grid.colour[cell], grid.colour[room]);
      for (const near of [cell + 2, cell + 2 * n, cell + n - 1, cell + n + 1]) {
        if (rooms.get(near) !== room) assert.notEqual(grid.colour[near], grid.colour[cell], `at step ${step}`);
      }
    }
  }
});

test("the larger of two rooms keeps its colour when they join", () => {
  const grid = new Grid(9, 1);
  grid.open([10]);
  grid.open([14, 15, 16]);
  const larger = grid.colour[14];
  assert.notEqual(grid.colour[10], larger);
  grid.open([11, 12, 13]);
  assert.deepEqual([...grid.colour.subarray(10, 17)], Array(7).fill(larger));
});

test("a snapshot continues a grid only if digging can have led to it", () => {
  const grid = new Grid(4, 5);
  grid.open([5]);
  const dugIn = (version, row) => grid.dugIn({ n: 4, version, rows: ["####", row, "####", "####"] });
  assert.deepEqual(dugIn(5, "#.##"), []);
  assert.deepEqual(dugIn(6, "#..#"), [6]);
  assert.equal(dugIn(6, "##.#"), null);
  assert.equal(dugIn(7, "#..#"), null);
  assert.equal(dugIn(4, "#..#"), null);
});

test("a stroke in any direction leaves no hole", () => {
  for (let x = -6; x <= 6; x++) {
    for (let y = -6; y <= 6; y++) {
      const cells = [...line({ x: 0, y: 0 }, { x, y })];
      assert.deepEqual(cells.at(-1), { x, y });
      cells.slice(1).forEach((to, i) => assert.equal(Math.abs(to.x - cells[i].x) + Math.abs(to.y - cells[i].y), 1));
    }
  }
});
