// A broker, a wallgrid worker and a gateway, each a process of its own, started from the jar.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const JAR = fileURLToPath(new URL("../target/puzzleq.jar", import.meta.url));
export const PATIENCE_MS = 1000 * (process.env.PATIENCE ?? 120);

/** Repeats a check until it stops throwing, and returns what it then returns. */
export async function eventually(check) {
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (failure) {
      if (performance.now() > deadline) throw failure;
      await pause(50);
    }
  }
}

/** A port below the ephemeral range, so that no outgoing connection takes it while the gateway is down. */
async function freePort() {
  return eventually(async () => {
    const port = 10_000 + Math.floor(Math.random() * 20_000);
    const server = createServer().listen(port, "127.0.0.1");
    await once(server, "listening");
    await once(server.close(), "close");
    return port;
  });
}

class Program {
  #log = "";

  constructor(folder, ...args) {
    const options = ["-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", `-Djava.io.tmpdir=${folder}`];
    this.process = spawn("java", [...options, "-jar", JAR, ...args], { stdio: ["ignore", "pipe", "pipe"] });
    for (const stream of [this.process.stdout, this.process.stderr]) stream.on("data", (text) => (this.#log += text));
    this.exited = once(this.process, "exit");
  }

  /** Waits for a line of the log. */
  says(pattern) {
    return eventually(() => {
      const match = this.#log.match(pattern);
      if (!match) throw new Error(`${this.process.spawnargs.join(" ")} did not say ${pattern}:\n${this.#log}`);
      return match;
    });
  }

  async stop(signal) {
    this.process.kill(signal);
    await this.exited;
  }
}

export class Servers {
  #folder = mkdtempSync(join(tmpdir(), "puzzleq-page-"));
  #programs = [];
  #kafka;
  #port;
  #token;

  async start() {
    process.on("exit", () => this.#programs.forEach((program) => program.process.kill("SIGKILL")));
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
    // `dev` is here for its broker, so it serves another puzzle.
    const broker = this.#run("dev", "--port", "0", "--puzzles", "dice", "--partitions", "1");
    this.#kafka = ["--bootstrap-server", (await broker.says(/ready for jobs at (\S+)\s/))[1]];
    this.#port = await freePort();
    this.url = `http://127.0.0.1:${this.#port}/`;
    await Promise.all([this.startWorker(), this.startGateway()]);
  }

  async startWorker() {
    // With an instance id, a new worker takes over from a killed one at once.
    const options = ["--puzzles", "wallgrid", "--partitions", "2", "--instance-id", "page"];
    this.worker = this.#run("worker", ...this.#kafka, ...options);
    await this.worker.says(/ready for jobs/);
  }

  /** The first of the token file's lines must be a bare token. */
  async startGateway(tokens = []) {
    const file = join(this.#folder, "tokens");
    writeFileSync(file, tokens.join("\n"));
    this.#token = tokens[0];
    const access = tokens.length > 0 ? ["--token-file", file] : [];
    this.gateway = this.#run("gateway", ...this.#kafka, "--http-port", String(this.#port), ...access);
    await this.gateway.says(/gateway on/);
  }

  /** Runs a wallgrid job, as another client would, and returns its reply. */
  send(name, request) {
    const headers = { "Idempotency-Key": crypto.randomUUID() };
    if (this.#token) headers.Authorization = `Bearer ${this.#token}`;
    const url = `${this.url}v1/wallgrid/${encodeURIComponent(name)}`;
    return eventually(async () => {
      const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(request) });
      if (response.status >= 500) throw new Error(await response.text());
      return response.json();
    });
  }

  async stop() {
    await Promise.all(this.#programs.map((program) => program.stop("SIGKILL")));
    rmSync(this.#folder, { recursive: true });
  }

  #run(...args) {
    this.#programs.push(new Program(this.#folder, ...args));
    return this.#programs.at(-1);
  }
}
