#!/bin/sh
# Builds a grid and rolls a die with kcat. Usage: kcat.sh [HOST:PORT]
set -eu
server=${1:-${PUZZLEQ_BOOTSTRAP_SERVER:-localhost:9092}}

# ask PUZZLE KEY REQUEST: sends one job and prints its reply.
ask() {
  id=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
  printf '%s\n' "$3" | kcat -P -b "$server" -t "puzzles.$1.requests" -k "$2" \
    -H "kafka_correlationId=$id" -X enable.idempotence=true

  # Reading from the beginning cannot miss a fast reply, but it does read everyone else's too.
  deadline=$(($(date +%s) + 30))
  while [ "$(date +%s)" -lt "$deadline" ]; do
    kcat -C -b "$server" -t "puzzles.$1.responses" -o beginning -e -q -f '%h %s\n' \
      -X isolation.level=read_committed -X fetch.wait.max.ms=50 |
      sed -n "s/^kafka_correlationId=$id //p" | grep . && return
  done
  echo "no reply within 30 s; is a $1 worker running?" >&2
  return 1
}

ask wallgrid cellar '{"op":"create","n":5,"replace":true}'
ask wallgrid cellar '{"op":"remove","cells":[[2,2],[4,2]]}'
ask dice roll '{"route":"3X-Y"}'
