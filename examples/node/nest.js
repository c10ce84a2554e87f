// Rolls a die with NestJS's ClientKafka. Usage: node nest.js [HOST:PORT]
import { argv, env } from "node:process";
import { Logger } from "@nestjs/common";
import { ClientKafka } from "@nestjs/microservices";
import kafkajs from "kafkajs";
import { lastValueFrom, timeout } from "rxjs";

Logger.overrideLogger(["error"]); // Nest would print KafkaJS's notices among the results

const server = argv[2] ?? env.PUZZLEQ_BOOTSTRAP_SERVER ?? "localhost:9092";
const connection = { brokers: [server], logLevel: kafkajs.logLevel.WARN };
const requests = "puzzles.dice.requests";

// Nest takes its replies from the request topic's name plus ".reply". Create that topic once.
const admin = new kafkajs.Kafka(connection).admin();
await admin.connect();
if (!(await admin.listTopics()).includes(`${requests}.reply`)) {
  await admin.createTopics({ topics: [{ topic: `${requests}.reply`, numPartitions: 6 }] });
}
await admin.disconnect();

const client = new ClientKafka({
  client: connection,
  consumer: { groupId: "puzzles.callers.nest" },
  // Without this, a new group can miss a reply that comes before its first fetch.
  subscribe: { fromBeginning: true },
});
client.subscribeToResponseOf(requests);
await client.connect();

const roll = (route) => lastValueFrom(client.send(requests, { route }).pipe(timeout(30_000)));

try {
  console.log((await roll("3X-Y")).result);
  console.log((await roll("3Z")).error.code); // an error reply is a value like any other
} finally {
  await client.close();
}
