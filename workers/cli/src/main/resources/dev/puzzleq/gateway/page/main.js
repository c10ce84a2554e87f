// Opens the grid that the address names, and connects the page's parts.

import { Camera } from "./camera.js";
import { Controls, ZOOM_STEP } from "./controls.js";
import { Painter } from "./painter.js";
import { element, input, showPanels, write } from "./panels.js";
import { save, saved } from "./saved.js";
import { faultOfName, printable } from "./text.js";
import { Visit } from "./visit.js";

/** @type {Visit | null} */
let visit = null;
/** @type {import("./grid.js").Grid | null} */
let gridShown = null;
let frameWanted = false;

const canvas = /** @type {HTMLCanvasElement} */ (element("canvas"));
const camera = new Camera();
const painter = new Painter(canvas, camera);
const controls = new Controls(canvas, camera, { dragDigs, dig: ({ x, y }) => visit?.dig(x, y), changed });

/** @param {string} id */
const dialog = (id) => /** @type {HTMLDialogElement} */ (element(id));

function dragDigs() {
  return Boolean(visit?.connection.mayWrite) && input("tool-dig").checked;
}

/** However much changes between two frames, the page is drawn once. */
function changed() {
  if (!frameWanted) requestAnimationFrame(show);
  frameWanted = true;
}

function show() {
  frameWanted = false;
  const grid = visit?.grid ?? null;
  if (grid !== gridShown) {
    gridShown = grid;
    controls.reset();
    camera.fit(grid?.n);
    // A question about one grid must not be answered for another.
    dialog("ask-replace").close();
    dialog("ask-delete").close();
  }
  showPanels(visit);
  canvas.classList.toggle("pans", !dragDigs());
  const { cursor } = controls;
  if (cursor && controls.byKeys) describe(cursor);
  const outlined = grid && cursor && [cursor.x, cursor.y].every((at) => at >= 0 && at < grid.n);
  if (grid && camera.width) painter.draw(grid, visit?.digs?.pending.keys() ?? [], outlined ? cursor : null);
}

/**
 * Tells a screen reader what the cursor is on.
 * @param {import("./camera.js").Point} cell
 */
function describe({ x, y }) {
  const grid = visit?.grid;
  if (!grid) return;
  const cell = y * grid.n + x;
  const wall = visit?.digs?.pending.has(cell) ? "being dug" : grid.isInside(x, y) ? "wall" : "border";
  write("cursor", `Column ${x + 1}, row ${y + 1}: ${grid.colour[cell] ? "floor" : wall}`);
}

const hasUnsentDigs = () => Boolean(visit?.digs?.unanswered.length);

function nameInAddress() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1); // It was typed with a bare percent sign.
  }
}

function openAddress() {
  const name = nameInAddress();
  if (name === visit?.name) return;
  if (visit && hasUnsentDigs() && !confirm("Some of your digs are still waiting. Leave them behind?")) {
    location.hash = encodeURIComponent(visit.name);
    return;
  }
  visit?.close();
  const fault = faultOfName(name);
  visit = fault ? null : new Visit(name, changed);
  write("name-fault", name && fault);
  changed();
}

/**
 * @param {string} id A form, or else a button.
 * @param {() => unknown} act
 */
function on(id, act) {
  element(id).addEventListener(element(id) instanceof HTMLFormElement ? "submit" : "click", (event) => {
    event.preventDefault();
    if (event.type === "submit") element(id).closest("dialog")?.close();
    act();
    changed();
  });
}

/** @param {string} id */
function ask(id) {
  for (const name of dialog(id).querySelectorAll("bdi")) name.textContent = printable(visit?.name ?? "");
  input("replace-size").value = String(visit?.grid?.n);
  dialog(id).showModal();
}

/** @param {string} token */
function useToken(token) {
  save("token", token);
  input("token").value = "";
  visit?.connection.restart();
}

on("open-form", () => {
  const name = input("open-name").value.trim();
  const fault = faultOfName(name);
  write("name-fault", fault);
  if (!fault) location.hash = encodeURIComponent(name);
});
on("token-form", () => useToken(input("token").value.trim()));
on("change-token", () => useToken(""));
on("make-form", () => visit?.change({ op: "create", n: input("make-size").valueAsNumber }));
on("replace", () => ask("ask-replace"));
on("replace-form", () => visit?.change({ op: "create", n: input("replace-size").valueAsNumber, replace: true }));
on("replace-cancel", () => dialog("ask-replace").close());
on("delete", () => ask("ask-delete"));
on("delete-form", () => visit?.change({ op: "delete" }));
on("delete-cancel", () => dialog("ask-delete").close());
on("dismiss", () => visit?.dismiss());
on("zoom-in", () => camera.zoom(ZOOM_STEP));
on("zoom-out", () => camera.zoom(1 / ZOOM_STEP));
on("zoom-fit", () => camera.fit());
element("tools").addEventListener("change", changed);

save("player", saved.player);
input("player").value = saved.player;
input("player").addEventListener("input", () => {
  save("player", printable(input("player").value.trim()));
  changed();
});

new ResizeObserver(([{ contentRect }]) => {
  if (!contentRect.width) return;
  camera.resize(contentRect.width, contentRect.height);
  show();
}).observe(canvas);

addEventListener("beforeunload", (event) => hasUnsentDigs() && event.preventDefault());
addEventListener("hashchange", openAddress);
openAddress();
