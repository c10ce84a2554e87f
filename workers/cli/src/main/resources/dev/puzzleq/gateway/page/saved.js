// What the tab remembers across reloads. None of it goes into the address.

/** @param {string} name */
function load(name) {
  try {
    return sessionStorage.getItem(`puzzleq.${name}`);
  } catch {
    return null; // The browser may forbid storage.
  }
}

export const saved = {
  token: load("token") ?? "",
  player: load("player") ?? `player ${100 + Math.floor(Math.random() * 900)}`,
};

/**
 * @param {keyof typeof saved} name
 * @param {string} value
 */
export function save(name, value) {
  saved[name] = value;
  try {
    sessionStorage.setItem(`puzzleq.${name}`, value);
  } catch {
    // Without storage, the value lasts until a reload.
  }
}
