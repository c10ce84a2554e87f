"""Builds a grid and rolls a die with kafka-python. Usage: kafka_python.py [HOST:PORT]"""

import json
import os
import sys
import time
import uuid

from kafka import KafkaConsumer, KafkaProducer, TopicPartition

server = sys.argv[1] if sys.argv[1:] else os.getenv("PUZZLEQ_BOOTSTRAP_SERVER", "localhost:9092")
producer = KafkaProducer(bootstrap_servers=server)
# From version 2.2, add isolation_level="read_committed". See docs/clients.md.
consumer = KafkaConsumer(bootstrap_servers=server)


def ask(puzzle, request, key=None, timeout=30):
    """Sends one job and returns its reply."""
    # Take the position before sending, or a fast reply would already lie behind it.
    replies = TopicPartition(f"puzzles.{puzzle}.responses", 0)
    consumer.assign([replies])
    consumer.seek(replies, consumer.end_offsets([replies])[replies])

    correlation = ("kafka_correlationId", uuid.uuid4().bytes)
    headers = [
        correlation,
        ("kafka_replyPartition", replies.partition.to_bytes(4, "big")),
        # If the producer writes the record twice, the grid still changes once.
        ("puzzleq_idempotency-key", uuid.uuid4().bytes),
    ]
    value = json.dumps(request).encode()
    producer.send(f"puzzles.{puzzle}.requests", value, key, headers).get(timeout)

    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        for record in consumer.poll(1000).get(replies, []):
            if correlation in record.headers:
                return json.loads(record.value)
    raise TimeoutError(f"no reply within {timeout} s; is a {puzzle} worker running?")


ask("wallgrid", {"op": "create", "n": 5, "replace": True}, key=b"loft")
print(ask("wallgrid", {"op": "remove", "cells": [[2, 2], [4, 2]]}, key=b"loft")["result"])
print(ask("wallgrid", {"op": "show"}, key=b"loft")["result"]["rows"][1])
print(ask("dice", {"route": "3X-Y"})["result"])
producer.close()
consumer.close()
