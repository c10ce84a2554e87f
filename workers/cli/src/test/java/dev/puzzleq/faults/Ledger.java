package dev.puzzleq.faults;

import dev.puzzleq.testing.Json;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** What each job must get, and an account of every reply that differs from it. */
final class Ledger {
  /** All are zero when the guarantees hold. */
  record Breaches(long lost, long repeated, long outOfOrder, long wrong) {}

  private static final class Account {
    final Map<Integer, String> awaited = new HashMap<>();
    int sent;
    int lastAnswered = -1;
  }

  private final Map<String, Account> accounts = new HashMap<>();
  private long sent;
  private long answered;
  private long repeated;
  private long outOfOrder;
  private long wrong;

  /** Returns the id for the job. */
  synchronized int expect(String key, String outcome) {
    Account account = accounts.computeIfAbsent(key, unused -> new Account());
    account.awaited.put(account.sent, Json.quoted(outcome));
    sent++;
    return account.sent++;
  }

  synchronized boolean knows(String key) {
    return accounts.containsKey(key);
  }

  /** Returns whether the reply is the one that was due. */
  synchronized boolean receive(String key, JsonNode reply) {
    long before = repeated + outOfOrder + wrong;
    Account account = accounts.get(key);
    int id = reply.get("id").asInt();
    String expected = account.awaited.remove(id);
    if (expected == null) {
      repeated++;
      return false;
    }
    answered++;
    outOfOrder += id < account.lastAnswered ? 1 : 0;
    account.lastAnswered = Math.max(id, account.lastAnswered);
    wrong += expected.equals(outcomeOf(reply)) ? 0 : 1;
    return repeated + outOfOrder + wrong == before;
  }

  /** A reply's result as JSON, or its error code. */
  static String outcomeOf(JsonNode reply) {
    return reply.has("error") ? reply.at("/error/code").asString() : reply.get("result").toString();
  }

  synchronized long sent() {
    return sent;
  }

  synchronized long answered() {
    return answered;
  }

  synchronized Breaches breaches() {
    return new Breaches(sent - answered, repeated, outOfOrder, wrong);
  }
}
