// Drives the page in Chromium, against real processes. The tests share the servers, and run in order.

import assert from "node:assert/strict";
import { after, afterEach, before, describe, it } from "node:test";
import { eventually, Servers } from "./servers.js";
import { launchBrowser, PHONE, Window } from "./window.js";

const servers = new Servers();
const windows = [];
let browser;

async function open(name, device) {
  windows.push(await Window.open(browser, `${servers.url}#${encodeURIComponent(name)}`, device));
  return windows.at(-1);
}

async function openNew(name, n, device) {
  await servers.send(name, { op: "create", n });
  return open(name, device);
}

async function assertMatchesShow(window, name) {
  await eventually(async () => {
    const { version, result } = await servers.send(name, { op: "show" });
    assert.deepEqual(await window.rows(), result.rows);
    assert.equal(await window.page.textContent("#rooms"), String(result.rooms));
    assert.equal(await window.page.textContent("#version"), String(version));
  });
}

const roomsOf = async (name) => (await servers.send(name, { op: "count" })).result?.rooms;
const failure = (status, code, message = code) => ({ status, json: { status: "error", error: { code, message } } });

describe("the page", () => {
  before(async () => {
    browser = await launchBrowser();
    await servers.start();
  });
  afterEach(async () => {
    const used = windows.splice(0);
    await Promise.all(used.map(({ page }) => page.close()));
    assert.deepEqual(
      used.flatMap(({ faults }) => faults),
      [],
    );
  });
  after(() => Promise.all([browser?.close(), servers.stop()]));

  it("ends with the exact grid in two windows, through a killed worker and a restarted gateway", async () => {
    const south = await open("quarry");
    await south.shows("#missing h1", /No grid/);
    const north = await open("");
    await north.page.fill("#open-name", "quarry");
    await north.press("Open");
    await north.page.fill("#make-size", "9");
    await north.press("Make the grid");
    await north.page.fill("#player", "north");
    await south.page.fill("#player", "south");
    await north.drag([1, 2], [9, 2]);
    await south.drag([2, 8], [4, 8]);
    for (const window of [north, south]) {
      await window.shows("#rooms", "2");
      await eventually(async () => assert.equal(String(await window.diggers()), "north,7,south,3"));
      const { colours } = await window.look();
      assert.notDeepEqual(colours[1][1], colours[7][1]);
    }

    await servers.worker.stop("SIGKILL");
    await north.drag([2, 4], [5, 4]);
    for (const window of [north, south]) await window.shows("#state", "Worker away");
    await north.showsRow(4, "#????####");
    await servers.gateway.stop("SIGKILL");
    await south.shows("#state", "Gateway away");
    await south.drag([8, 3], [8, 8]);
    await south.shows("#waiting", "6 digs waiting");
    await Promise.all([servers.startGateway(), servers.startWorker()]);

    const rows = ["#########", "#.......#", "#######.#", "#....##.#", "#######.#"];
    rows.push("#######.#", "#######.#", "#...###.#", "#########");
    for (const window of [north, south]) {
      await eventually(async () => assert.deepEqual(await window.rows(), rows));
      await window.shows("#state", "Live");
      await assertMatchesShow(window, "quarry");
    }
    await south.page.reload();
    await assertMatchesShow(south, "quarry");
  });

  it("digs by keyboard, and says where the cursor is", async () => {
    const window = await openNew("keys", 7);
    await window.look();
    await window.page.focus("canvas");
    for (const key of ["PageUp", "Home", "Space"]) await window.page.keyboard.press(key);
    await window.shows("#cursor", "Column 1, row 1: border");
    for (const key of ["ArrowDown", "ArrowRight", "Space", "ArrowRight", "ArrowRight", "Shift+End"]) {
      await window.page.keyboard.press(key);
    }
    await window.showsRow(2, "#.#...#");
    await assertMatchesShow(window, "keys");
  });

  it("digs with one finger on a phone, and zooms with two without digging", async () => {
    const window = await openNew("fingers", 7, PHONE);
    const [a, b, c, d, e] = await window.pointsOf([2, 2], [4, 2], [6, 2], [3, 4], [5, 4]);
    const { side } = await window.look();
    await window.touch([d], [d, e], [a, c]);
    await eventually(async () => assert.ok((await window.look()).side > side));
    await window.press("Fit the whole grid");
    await window.touch([a]);
    await window.touch([b], [c]);
    await window.showsRow(2, "#.#...#");
    await window.showsRow(4, "#######");
    await assertMatchesShow(window, "fingers");
    assert.ok(await window.page.$eval("main", (main) => main.scrollWidth <= 360));
  });

  it("repeats a dig with the same key and body until it is answered", async () => {
    const window = await openNew("retries", 5);
    const digs = await window.interceptDigs((route, attempt) => {
      if (attempt === 1) return route.abort();
      return attempt === 2 ? route.fulfill(failure(409, "DEADLINE_EXCEEDED")) : route.continue();
    });
    await window.drag([2, 2]);
    await window.showsRow(2, "#.###");
    assert.ok(digs[0].key);
    assert.deepEqual(digs, [digs[0], digs[0], digs[0]]);
  });

  it("says that a dig was refused, and does not show it as done", async () => {
    const window = await openNew("refused", 5);
    await window.interceptDigs((route) => route.fulfill(failure(507, "CAPACITY_EXCEEDED", "there is no room")));
    await window.drag([2, 2]);
    await window.shows("#notice-text", "1 dig failed. There is no room.");
    assert.equal((await window.rows())[1], "#####");
  });

  it("warns before waiting digs are left behind", async () => {
    const window = await openNew("leaving", 5);
    await window.interceptDigs((route) => route.abort());
    await window.drag([2, 2]);
    const asked = [];
    window.page.on("dialog", (dialog) => dialog.dismiss().then(() => asked.push(dialog.type())));
    await window.page.evaluate(() => void setTimeout(() => location.reload()));
    await eventually(() => assert.deepEqual(asked, ["beforeunload"]));
    await window.page.click(".brand");
    await eventually(() => assert.deepEqual(asked, ["beforeunload", "confirm"]));
    await window.page.waitForURL(/#leaving$/);
    await window.showsRow(2, "#?###");
  });

  it("gives up waiting digs if the grid was replaced while it could not see", async () => {
    const window = await openNew("replaced", 5);
    await window.look();
    // A 401 makes the page drop its stream, and it gets no other until the grid has been replaced.
    await window.page.route("**/events", (route) => route.abort());
    const digs = await window.interceptDigs((route) => route.fulfill(failure(401, "UNAUTHORIZED")));
    await window.drag([2, 2]);
    await window.shows("#state", "Gateway away");
    await servers.send("replaced", { op: "create", n: 5, replace: true });
    await window.page.unroute("**/events");
    await window.shows("#notice-text", "The grid was replaced, so the page gave up 1 waiting dig.");
    await assertMatchesShow(window, "replaced");
    assert.equal(digs.length, 1);
  });

  it("asks before it replaces or deletes a grid", async () => {
    const window = await openNew("asking", 5);
    await window.drag([2, 2]);
    for (const button of ["Delete…", "Start over…"]) {
      await window.press(button);
      await window.shows("dialog[open] h1", /asking/);
      await window.page.keyboard.press("Enter");
    }
    await window.drag([4, 4]);
    await window.shows("#rooms", "2");
    await window.press("Start over…");
    await window.page.fill("#replace-size", "6");
    await window.press("Start over");
    await window.shows("#size", "6 × 6");
    await window.press("Delete…");
    await window.press("Delete the grid");
    await window.shows("#missing h1", /No grid/);
    assert.equal(await roomsOf("asking"), undefined);
  });

  it("keeps hostile names as text, inside their boxes", async () => {
    const name = `/<img src=x onerror=alert(1)>?#%;\u202E${"W".repeat(500)}`;
    const window = await openNew(name, 7, PHONE);
    await window.shows("#state", "Live");
    const diggers = ["<script>alert(1)</script>", "__proto__", "a\u202Eb\n", "W".repeat(64)];
    for (const [i, by] of diggers.entries()) await servers.send(name, { op: "remove", x: 2 + i, y: 2, by });
    const expected = diggers.with(2, "a\uFFFDb\uFFFD").map((by) => [by, 1]);
    await eventually(async () => assert.deepEqual(await window.diggers(), expected));
    await window.shows("#name", name.replace("\u202E", "\uFFFD"));
    await window.press("Delete…");
    for (const box of ["html", "main", "dialog[open]"]) {
      assert.ok(await window.page.$eval(box, (element) => element.scrollWidth <= 360), `${box} is too wide`);
    }
    assert.equal(await window.page.locator("bdi *").count(), 0);
  });

  it("refuses a name that would reach another grid", async () => {
    const window = await open("..");
    await window.shows("#name-fault", /two dots/);
    const jobs = [];
    window.page.on("request", (request) => request.url().includes("/v1/") && jobs.push(request.url()));
    // This is how a proxy that decodes paths answers.
    await window.page.route(/%2Fopenapi\.json$/, (route) => route.fulfill({ json: { openapi: "3.1.0" } }));
    await window.page.fill("#open-name", "/hall");
    await window.press("Open");
    await window.shows("#refusal", /without a slash/);
    assert.deepEqual(jobs, []);
  });

  it("lets go of its stream while hidden, and catches up when shown", async () => {
    const window = await openNew("hidden", 5);
    const hide = (value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    };
    await window.look();
    const released = window.page.waitForEvent("requestfailed", (request) => request.url().endsWith("/events"));
    await window.page.evaluate(hide, true);
    await released;
    await servers.send("hidden", { op: "remove", x: 2, y: 2, by: "north" });
    await window.page.evaluate(hide, false);
    await assertMatchesShow(window, "hidden");
    assert.deepEqual(await window.diggers(), [["others, or while away", 1]]);
  });

  it("asks for a token, and makes a spectator of one that may only read", async () => {
    await servers.gateway.stop("SIGTERM");
    await servers.startGateway(["all", "looks read", "east-only write east-"]);
    const window = await openNew("west", 5);
    const enter = async (token) => {
      await window.page.fill("#token", token);
      await window.press("Continue");
    };
    await enter("wrong");
    await window.shows("#token-fault", /does not know that token/);
    await enter("east-only");
    await window.shows("#token-fault", /east-/);
    await enter("looks");
    await window.shows("#state", "Watching");
    assert.equal(await window.page.isVisible("#delete"), false);
    const digs = await window.interceptDigs((route) => route.continue());
    await window.drag([2, 2]);
    await window.page.keyboard.press("Space");
    await servers.send("west", { op: "remove", x: 4, y: 4 });
    await window.showsRow(4, "###.#");
    assert.deepEqual(digs, []);

    await window.press("Change token");
    await enter("all");
    await window.shows("#state", "Live");
    await window.page.reload();
    await window.drag([2, 2]);
    await window.showsRow(2, "#.###");
    assert.equal(await roomsOf("west"), 2);
    assert.equal(window.page.url(), `${servers.url}#west`);
  });
});
