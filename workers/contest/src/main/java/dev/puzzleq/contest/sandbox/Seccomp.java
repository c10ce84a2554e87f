package dev.puzzleq.contest.sandbox;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;

/**
 * A seccomp filter that refuses memory files and System V IPC. Their memory is resident in no
 * process, so {@link Usage} could not count it.
 */
final class Seccomp {
  // Classic BPF, and the offsets in struct seccomp_data: see seccomp(2).
  private static final int LOAD = 0x20;
  private static final int IF_EQUAL = 0x15;
  private static final int IF_AT_LEAST = 0x35;
  private static final int RETURN = 0x06;
  private static final int CALL = 0;
  private static final int ARCHITECTURE = 4;
  private static final int ALLOW = 0x7FFF_0000;
  private static final int FAIL_WITH_ENOMEM = 0x0005_000C;
  private static final int FIRST_X32_CALL = 0x4000_0000;

  private Seccomp() {}

  /** The calls are memfd_create, memfd_secret, shmget, semget and msgget. */
  static Optional<byte[]> forThisMachine() {
    return switch (System.getProperty("os.arch")) {
      case "amd64" -> Optional.of(refusing(0xC000_003E, List.of(319, 447, 29, 64, 68)));
      case "aarch64" -> Optional.of(refusing(0xC000_00B7, List.of(279, 447, 194, 190, 186)));
      default -> Optional.empty();
    };
  }

  /** The 32-bit calls have other numbers, so they are all refused. */
  private static byte[] refusing(int architecture, List<Integer> calls) {
    ByteBuffer code = ByteBuffer.allocate(8 * (calls.size() + 6)).order(ByteOrder.nativeOrder());
    add(code, LOAD, 0, 0, ARCHITECTURE);
    add(code, IF_EQUAL, 0, toLast(code), architecture);
    add(code, LOAD, 0, 0, CALL);
    add(code, IF_AT_LEAST, toLast(code), 0, FIRST_X32_CALL);
    calls.forEach(call -> add(code, IF_EQUAL, toLast(code), 0, call));
    add(code, RETURN, 0, 0, ALLOW);
    add(code, RETURN, 0, 0, FAIL_WITH_ENOMEM);
    return code.array();
  }

  /** How many instructions the next one must skip to reach the last. */
  private static int toLast(ByteBuffer code) {
    return code.remaining() / 8 - 2;
  }

  private static void add(ByteBuffer code, int operation, int ifTrue, int ifFalse, int value) {
    code.putShort((short) operation).put((byte) ifTrue).put((byte) ifFalse).putInt(value);
  }
}
