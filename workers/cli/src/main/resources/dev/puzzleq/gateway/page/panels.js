// Shows a visit in everything but the canvas. All text goes in through `textContent`.

import { saved } from "./saved.js";
import { counted, number, printable, sentence } from "./text.js";

/**
 * @import { State } from "./connection.js"
 * @import { Visit } from "./visit.js"
 */

const DIGGERS_SHOWN = 8;

/**
 * For each state, a word or two for the header, and what it means for the player.
 * @type {Record<State, [string, string]>}
 */
const STATES = {
  connecting: ["Connecting", ""],
  live: ["Live", ""],
  "no-worker": ["Worker away", "No worker is answering. The page will catch up when one does."],
  "no-gateway": ["Gateway away", "The gateway cannot be reached. The page will catch up when it is back."],
  unavailable: ["Unavailable", "The gateway cannot serve this grid now. The page keeps trying."],
  locked: ["Token needed", ""],
  forbidden: ["No access", ""],
  refused: ["Error", ""],
};

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const input = (id) => /** @type {HTMLInputElement} */ (element(id));

/**
 * Leaves the same text alone, or a screen reader would say it again.
 * @param {string} id
 * @param {string} text
 */
export function write(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** @param {Visit | null} visit */
function screenOf(visit) {
  if (!visit) return "home";
  const { state } = visit.connection;
  if (state === "locked" || state === "forbidden") return "unlock";
  if (state === "refused") return "refused";
  if (visit.grid) return "board";
  return visit.missing ? "missing" : "loading";
}

let screenShown = "";
let diggersShown = "";

/** @param {Visit | null} visit */
export function showPanels(visit) {
  const screen = screenOf(visit);
  const name = printable(visit?.name ?? "");
  const title = visit ? `${name} · puzzleq` : "puzzleq";
  if (document.title !== title) document.title = title;
  write("name", name);
  element("state").hidden = !visit;
  element("notice").hidden = !visit?.notice;
  write("notice-text", visit?.notice ?? "");
  if (visit) showState(visit);
  else write("trouble", "");
  if (visit?.grid) showFigures(visit, visit.grid);

  if (screen === screenShown) return;
  screenShown = screen;
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== screen;
  /** @type {HTMLElement | null} */ (element(screen).querySelector("[data-focus]"))?.focus({ preventScroll: true });
}

/** @param {Visit} visit */
function showState({ connection: { state, detail, mayWrite }, doing }) {
  const [label, meaning] = STATES[state];
  const reason = detail && sentence(detail);
  element("state").dataset.state = state;
  write("state", state === "live" && !mayWrite ? "Watching" : label);
  write("trouble", meaning ? `${meaning} ${reason}`.trim() : doing);
  write("refusal", reason);
  const rejected = saved.token ? "The gateway does not know that token. Check it, and try again." : "";
  write("token-fault", state === "forbidden" ? reason : rejected);
  document.body.classList.toggle("spectator", !mayWrite);
  element("change-token").hidden = !saved.token;
  for (const id of ["make", "replace", "delete"]) element(id).toggleAttribute("disabled", state !== "live" || !!doing);
}

/**
 * @param {Visit} visit
 * @param {import("./grid.js").Grid} grid
 */
function showFigures({ digs, diggers, uncredited, connection }, grid) {
  write("rooms", number(grid.rooms));
  write("version", number(grid.version));
  write("size", `${number(grid.n)} × ${number(grid.n)}`);
  const waiting = digs?.pending.size ?? 0;
  write("waiting", waiting ? `${counted(waiting, "dig")} waiting` : "");
  element("hint").hidden = grid.rooms > 0 || waiting > 0 || !connection.mayWrite || grid.n < 3;

  const ranked = [...diggers].sort((a, b) => b[1] - a[1]);
  const shown = ranked.filter(([by], rank) => rank < DIGGERS_SHOWN || by === saved.player);
  const others = ranked.reduce((sum, digger) => sum + (shown.includes(digger) ? 0 : digger[1]), uncredited);
  const rows = shown.map(([by, cells]) => ({ by, cells, kind: by === saved.player ? "own" : "" }));
  if (others) rows.push({ by: "others, or while away", cells: others, kind: "others" });
  if (JSON.stringify(rows) === diggersShown) return;
  diggersShown = JSON.stringify(rows);
  const most = Math.max(...rows.map((row) => row.cells));
  element("diggers").replaceChildren(
    ...rows.map(({ by, cells, kind }) => {
      const [item, name, count] = ["li", "bdi", "span"].map((tag) => document.createElement(tag));
      name.textContent = name.title = printable(by);
      count.textContent = number(cells);
      item.className = kind;
      item.style.setProperty("--share", `${(100 * cells) / most}%`);
      item.append(name, count);
      return item;
    }),
  );
}
