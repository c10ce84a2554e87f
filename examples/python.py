"""Builds a grid and rolls a die with confluent-kafka. Usage: python.py [HOST:PORT]"""

import json
import os
import sys
import time
import uuid

from confluent_kafka import Consumer, KafkaException, Producer, TopicPartition

server = sys.argv[1] if sys.argv[1:] else os.getenv("PUZZLEQ_BOOTSTRAP_SERVER", "localhost:9092")
producer = Producer({"bootstrap.servers": server, "enable.idempotence": True})
consumer = Consumer({
    "bootstrap.servers": server,
    "isolation.level": "read_committed",
    "group.id": "puzzles.callers",  # never joined, but librdkafka needs it, and an ACL for it
    "enable.auto.commit": False,
    "fetch.wait.max.ms": 50,
})


def ask(puzzle, request, key=None, timeout=30):
    """Sends one job and returns its reply."""
    # Take the position before sending, or a fast reply would already lie behind it.
    replies = TopicPartition(f"puzzles.{puzzle}.responses", 0)
    _, replies.offset = consumer.get_watermark_offsets(replies, timeout)
    consumer.assign([replies])

    correlation = ("kafka_correlationId", uuid.uuid4().bytes)
    address = ("kafka_replyPartition", replies.partition.to_bytes(4, "big"))
    producer.produce(
        f"puzzles.{puzzle}.requests", json.dumps(request), key, headers=[correlation, address])
    producer.flush(timeout)

    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        record = consumer.poll(1)
        if record is None:
            continue
        if record.error():
            raise KafkaException(record.error())
        if correlation in (record.headers() or []):
            return json.loads(record.value())
    raise TimeoutError(f"no reply within {timeout} s; is a {puzzle} worker running?")


ask("wallgrid", {"op": "create", "n": 5, "replace": True}, key="attic")
print(ask("wallgrid", {"op": "remove", "cells": [[2, 2], [4, 2]]}, key="attic")["result"])
print(ask("wallgrid", {"op": "remove", "x": 1, "y": 2}, key="attic")["error"]["code"])
print(ask("dice", {"route": "3X-Y"})["result"])
consumer.close()
