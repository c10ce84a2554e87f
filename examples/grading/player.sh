#!/bin/sh
# A saper player with one flaw: when only (2,3) and (3,3) are left, it guesses.

near() {
  echo "odkryj $1 $2"
  read -r answer
  [ "$answer" = 1 ]
}

if near 1 1; then
  if near 3 3; then
    echo bomba 2 2
  elif near 3 2; then
    echo bomba 2 1
  else
    echo bomba 1 2
  fi
elif near 2 1; then
  if near 2 3; then
    echo bomba 3 2
  else
    echo bomba 3 1
  fi
elif near 3 2; then
  echo bomba 2 3
else
  echo bomba 1 3
fi
