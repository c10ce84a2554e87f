package dev.puzzleq.runtime.state;

import org.apache.kafka.common.Uuid;

/** A puzzle's state topic, as the worker found it at start. The id changes if it is made again. */
public record StateTopic(String name, Uuid id, Homes homes) {}
