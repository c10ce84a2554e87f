// Sends each example request in the OpenAPI document through the generated models, which drop
// the fields that they do not know, and expects the example reply.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as client from "./typescript-fetch";

const api = new client.DefaultApi(new client.Configuration({ basePath: process.argv[2] }));
const schemas = JSON.parse(readFileSync("openapi.json", "utf8")).components.schemas;
const key = "typescript";

const calls: Record<string, (json: unknown) => Promise<unknown>> = {
  Wallgrid: (json) => api.wallgridWithKey({ key, wallgridRequest: client.WallgridRequestFromJSON(json) }),
  Saper: (json) => api.saper({ saperRequest: client.SaperRequestFromJSON(json) }),
  Diagonals: (json) => api.diagonals({ diagonalsRequest: client.DiagonalsRequestFromJSON(json) }),
  Dice: (json) => api.dice({ diceRequest: client.DiceRequestFromJSON(json) }),
  Ninja: (json) => api.ninja({ ninjaRequest: client.NinjaRequestFromJSON(json) }),
};

async function failure(call: Promise<unknown>, status: number) {
  const thrown = await call.catch((error: unknown) => error);
  assert(thrown instanceof client.ResponseError);
  assert.equal(thrown.response.status, status);
  return client.FailureFromJSON(await thrown.response.json()).error;
}

async function main() {
  let forms = 0;
  for (const [puzzle, call] of Object.entries(calls)) {
    const requests: unknown[] = schemas[`${puzzle}Request`].examples;
    assert(requests.length > 0);
    for (const [i, request] of requests.entries()) {
      const reply: unknown = JSON.parse(JSON.stringify(await call(request)));
      assert.deepEqual(reply, schemas[`${puzzle}Reply`].examples[i]);
      forms++;
    }
  }

  const change = (wallgridRequest: client.WallgridRequest) => api.wallgridWithKey({ key, wallgridRequest });
  const { version } = await change({ op: "puzzleq.restore", version: 1, state: { n: 100, tiles: {} } });
  assert(version !== undefined && version > 2 ** 32);
  await change({ op: "remove", x: 2, y: 2, ifVersion: version });
  assert.equal((await change({ op: "show" })).result?.rows?.length, 100);

  const conflict = await failure(change({ op: "delete", ifVersion: version }), 409);
  assert.deepEqual([conflict?.code, conflict?.version], ["VERSION_CONFLICT", version + 1]);
  const invalid = await failure(api.dice({ diceRequest: { input: "1 Z" } }), 422);
  assert.deepEqual([invalid?.line, invalid?.source?.topic], [1, "puzzles.dice.requests"]);
  const own = await failure(api.dice({ diceRequest: { route: "X".repeat(900_000) } }), 413);
  assert.deepEqual([own?.code, own?.source], ["LIMIT_EXCEEDED", undefined]);
  console.log(`The TypeScript client works, for ${forms} examples and for errors.`);
}

void main();
