package dev.puzzleq.faults;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Each grid's versions as its replies tell them, and its copy as its events alone build it. */
final class Histories {
  private static final int MOST_BREACHES = 10;

  /** What one source has told of one name. */
  private static class Versions {
    long version;
    long changes;
    boolean exists;

    /** Whether the name can go to this version in so many changes. */
    boolean advance(long next, long steps) {
      boolean due = exists ? next == version + steps : steps == 1 && next > version;
      version = next;
      changes += steps;
      return due;
    }
  }

  private static final class Copy extends Versions {
    final BitSet floor = new BitSet();
    int partition;
    int n;
    int rooms;

    boolean apply(JsonNode event) {
      long next = event.required("version").asLong();
      String op = event.required("op").asString();
      boolean due = exists || op.equals("create");
      if (op.equals("remove")) {
        long steps = next - event.required("previous").asLong();
        due &= advance(next, steps) && steps >= 1 && steps <= event.required("cells").size();
        for (JsonNode cell : event.get("cells")) {
          int index = (cell.get(1).asInt() - 1) * n + cell.get(0).asInt() - 1;
          due &= !floor.get(index);
          floor.set(index);
        }
      } else {
        due &= advance(next, 1);
        exists = op.equals("create");
        n = event.path("n").asInt(0);
        floor.clear();
      }
      rooms = event.path("rooms").asInt(0);
      return due;
    }

    boolean isShownBy(JsonNode reply) {
      if (!exists) {
        return reply.at("/error/code").asString("").equals("NOT_FOUND");
      }
      var cells = new StringBuilder("#".repeat(n * n));
      floor.stream().forEach(index -> cells.setCharAt(index, '.'));
      List<String> rows = reply.at("/result/rows").valueStream().map(JsonNode::asString).toList();
      return reply.path("version").asLong(0) == version
          && reply.at("/result/n").asInt(0) == n
          && reply.at("/result/rooms").asInt(-1) == rooms
          && String.join("", rows).contentEquals(cells);
    }
  }

  private final Map<String, Versions> replied = new HashMap<>();
  private final Map<String, JsonNode> lastReplies = new HashMap<>();
  private final Map<String, Copy> copies = new HashMap<>();
  private final List<String> breaches = new ArrayList<>();

  /** A grid's replies must come in order, and all of them. */
  synchronized void reply(String grid, JsonNode reply) {
    Versions versions = replied.computeIfAbsent(grid, unused -> new Versions());
    lastReplies.put(grid, reply);
    if (reply.has("result")) {
      long before = versions.version;
      int steps = reply.path("changed").asBoolean(false) ? 1 : 0;
      if (!versions.advance(reply.path("version").asLong(0), steps) || !reply.has("changed")) {
        note(grid + " had version " + before + " before the reply " + reply);
      }
      versions.exists = !reply.get("result").has("deleted");
    }
  }

  synchronized void event(String grid, int partition, JsonNode event) {
    Copy copy = copies.computeIfAbsent(grid, unused -> new Copy());
    long before = copy.version;
    if (before > 0 && partition != copy.partition) {
      note(grid + " has events on partitions " + copy.partition + " and " + partition);
    }
    copy.partition = partition;
    if (!copy.apply(event)) {
      note(grid + " had version " + before + " before the event " + event);
    }
  }

  /** Empty if all is well. Each grid's last reply must be that to a {@code show}. */
  synchronized List<String> breaches() {
    var all = new ArrayList<>(breaches);
    replied.forEach(
        (grid, versions) -> {
          Copy copy = copies.getOrDefault(grid, new Copy());
          if (copy.changes != versions.changes) {
            all.add(
                "%s had %d changes, and events for %d"
                    .formatted(grid, versions.changes, copy.changes));
          } else if (!copy.isShownBy(lastReplies.get(grid))) {
            all.add(grid + " is not shown as its events build it");
          }
        });
    return all;
  }

  private void note(String breach) {
    if (breaches.size() < MOST_BREACHES) {
      breaches.add(breach);
    }
  }
}
