// The gateway's HTTP API for one grid. Every URL is relative, so that a proxy may add a path prefix.

import { saved } from "./saved.js";

/**
 * @typedef {object} Reply
 * @property {boolean} ok
 * @property {number} status The HTTP status, or 0 if no whole response came.
 * @property {string} message What went wrong, for people.
 * @property {string} [code] The error's code. A proxy's own errors have none.
 * @property {number} [version]
 * @property {number} [rooms]
 */

/**
 * @typedef {{op: "snapshot", version: number, n: number, rooms: number, rows: string[]}} Snapshot
 * @typedef {{op: "create", version: number, n: number, by?: string}} Created
 * @typedef {{op: "remove", version: number, cells: [number, number][], rooms: number, by?: string}} Removed
 * @typedef {Snapshot | Created | Removed | {op: "delete", by?: string}} GridEvent
 */

/** Longer than a call's default timeout in the gateway, and than two of a stream's heartbeats. */
const SILENCE_MS = 40_000;

/** @type {Reply} */
const NO_RESPONSE = { ok: false, status: 0, message: "the gateway did not respond" };

/** @param {string} name */
const pathOf = (name) => `v1/wallgrid/${encodeURIComponent(name)}`;

/** @returns {Record<string, string>} */
const authorization = () => (saved.token ? { Authorization: `Bearer ${saved.token}` } : {});

/** `crypto.randomUUID` would do, but browsers withhold it from pages on plain HTTP. */
export const newIdempotencyKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * Whether the same request may yet succeed. It may also have run already.
 * @param {Reply} reply
 */
export const isTemporary = (reply) =>
  [0, 408, 429, 499, 502, 503, 504].includes(reply.status) || reply.code === "DEADLINE_EXCEEDED";

/**
 * @param {Response} response
 * @returns {Promise<Reply>}
 */
async function replyOf(response) {
  const body = response.headers.get("Content-Type")?.includes("json") ? await response.json() : {};
  return {
    ok: response.ok && body.status === "ok",
    status: response.status,
    message: body.error?.message ?? `unexpected response (HTTP ${response.status})`,
    code: body.error?.code,
    version: body.version,
    rooms: body.result?.rooms,
  };
}

/**
 * Runs one job. It never throws: a broken connection is a reply with status 0.
 * @param {string} name
 * @param {object} request
 * @param {AbortSignal} signal
 * @param {string} [idempotencyKey]
 */
export function send(name, request, signal, idempotencyKey) {
  const headers = authorization();
  headers["Content-Type"] = "application/json";
  if (idempotencyKey) headers["Idempotency-Key"] = idempotencyKey;
  signal = AbortSignal.any([signal, AbortSignal.timeout(SILENCE_MS)]);
  return fetch(pathOf(name), { method: "POST", headers, body: JSON.stringify(request), signal })
    .then(replyOf)
    .catch(() => NO_RESPONSE);
}

/**
 * Reads a grid's server-sent events until the stream ends. `EventSource` cannot send a token.
 * @param {string} name
 * @param {number | undefined} version The caller's version, which spares it a snapshot.
 * @param {AbortSignal} signal
 * @param {{opened(): void, event(event: GridEvent): void}} listener
 * @returns {Promise<Reply | null>} Why the stream did not open, or null if it opened and has ended.
 */
export async function follow(name, version, signal, listener) {
  const headers = authorization();
  if (version) headers["Last-Event-ID"] = String(version);
  const done = new AbortController();
  signal = AbortSignal.any([signal, done.signal]);
  let silence = setTimeout(() => done.abort(), SILENCE_MS);
  try {
    const response = await fetch(`${pathOf(name)}/events`, { headers, signal, cache: "no-store" }).catch(() => null);
    if (!response?.body) return NO_RESPONSE;
    if (!response.ok || !response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
      return await replyOf(response).catch(() => NO_RESPONSE);
    }
    listener.opened();
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (;;) {
      const chunk = await reader.read().catch(() => null);
      if (!chunk || chunk.done || signal.aborted) return null;
      clearTimeout(silence);
      silence = setTimeout(() => done.abort(), SILENCE_MS);
      // The gateway puts each event on one `data:` line.
      const lines = chunk.value.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      for (const line of lines) if (line.startsWith("data:")) listener.event(JSON.parse(line.slice(5)));
    }
  } finally {
    clearTimeout(silence);
    done.abort();
  }
}

/**
 * Some proxies decode `%2F` and merge slashes, so that a request for `/hall` would reach `hall`.
 * Behind one of those, `%2Fopenapi.json` finds the document that only `openapi.json` should.
 * @param {AbortSignal} signal
 * @returns {Promise<Reply | null>} Why a name with a slash cannot be used, or null if it can.
 */
export async function checkSlashes(signal) {
  signal = AbortSignal.any([signal, AbortSignal.timeout(SILENCE_MS)]);
  const reply = await fetch("%2Fopenapi.json", { signal, cache: "no-store" })
    .then(replyOf)
    .catch(() => NO_RESPONSE);
  if (reply.status === 404) return null;
  if (isTemporary(reply)) return reply;
  const message = "a proxy rewrites slashes, so this name could reach another grid; choose a name without a slash";
  return { ok: false, status: 400, message };
}
