// Builds a grid and rolls a die with KafkaJS. Usage: node kafkajs.js [HOST:PORT]
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { argv, env } from "node:process";
import kafkajs from "kafkajs";

const server = argv[2] ?? env.PUZZLEQ_BOOTSTRAP_SERVER ?? "localhost:9092";
const kafka = new kafkajs.Kafka({ brokers: [server], logLevel: kafkajs.logLevel.WARN });
const producer = kafka.producer();
// A group of its own gives this process every partition, and so all of its replies.
const consumer = kafka.consumer({ groupId: `puzzles.callers.${randomUUID()}` });
const replies = new EventEmitter();

await Promise.all([producer.connect(), consumer.connect()]);
// Reading from the beginning cannot miss a reply that comes before the first fetch.
await consumer.subscribe({
  topics: ["puzzles.wallgrid.responses", "puzzles.dice.responses"],
  fromBeginning: true,
});
await consumer.run({
  eachMessage: async ({ message }) => {
    replies.emit(`reply ${message.headers.kafka_correlationId}`, message.value);
  },
});

/** Sends one job and returns its reply. */
async function ask(puzzle, request, key) {
  const id = randomUUID();
  // KafkaJS can write a record twice when it retries; with this key the grid still changes once.
  const headers = { kafka_correlationId: id, "puzzleq_idempotency-key": id };
  const message = { key, value: JSON.stringify(request), headers };
  const [[reply]] = await Promise.all([
    once(replies, `reply ${id}`, { signal: AbortSignal.timeout(30_000) }),
    producer.send({ topic: `puzzles.${puzzle}.requests`, messages: [message] }),
  ]);
  return JSON.parse(reply);
}

try {
  await ask("wallgrid", { op: "create", n: 5, replace: true }, "shed");
  console.log((await ask("wallgrid", { op: "remove", x: 2, y: 2 }, "shed")).result);
  console.log((await ask("dice", { route: "3X-Y" })).result);
} finally {
  await Promise.all([producer.disconnect(), consumer.disconnect()]);
}
