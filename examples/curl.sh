#!/bin/sh
# Builds a grid and rolls a die over HTTP. Usage: curl.sh [URL]
set -eu
gateway=${1:-http://localhost:8080}

# change GRID REQUEST: curl's retries repeat the Idempotency-Key, so the change runs only once.
change() {
  key=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
  curl -sS --fail --retry 3 -H "Idempotency-Key: $key" -d "$2" "$gateway/v1/wallgrid/$1"
}

printf '%s\n' "$(change porch '{"op":"create","n":5,"replace":true}')"
printf '%s\n' "$(change porch '{"op":"remove","cells":[[2,2],[4,2]]}')"
printf '%s\n' "$(curl -sS -d '{"route":"3X-Y"}' "$gateway/v1/dice")"
