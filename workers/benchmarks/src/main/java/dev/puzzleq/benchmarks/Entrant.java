package dev.puzzleq.benchmarks;

import dev.puzzleq.contracts.Topics;

/** A running engine. Its topics are its own, so that all can stay up, and warm, between turns. */
record Entrant(String label, Engine engine, Topics topics, Child child) {}
