package dev.puzzleq.contracts;

import java.util.Set;

/** The fields by which a change to any stateful puzzle speaks of versions. */
public final class Versions {
  /** The change takes effect only if the key has this version. */
  public static final String IF_VERSION = "ifVersion";

  private Versions() {}

  /**
   * The version that a change asks for, or 0 if it has no condition. To skip a misspelt name, or to
   * take 0 for none, would drop the condition in silence.
   *
   * @param ownFields the puzzle's, which may have any name
   */
  public static long condition(Value request, Set<String> ownFields) {
    long wanted = 0;
    for (String name : request.namesThat(it -> looksLikeCondition(it) && !ownFields.contains(it))) {
      Value field = request.get(name);
      if (!plain(name).equalsIgnoreCase(IF_VERSION)) {
        throw field.invalid(
            "looks like a condition, but the only one is ifVersion; use that, or leave this out");
      }
      long version = field.asLong();
      if (version < 1 || version == Long.MAX_VALUE) {
        throw field.expected("a version from a reply, from 1 up; or null, for no condition");
      } else if (wanted != 0 && wanted != version) {
        throw field.invalid("is given twice, in two spellings that disagree; send one");
      }
      wanted = version;
    }
    return wanted;
  }

  /**
   * Whether the name starts with {@code if} or is {@code expectedVersion}, in any case and with or
   * without {@code _} and {@code -}.
   */
  public static boolean looksLikeCondition(String name) {
    // This sees each field of each change, and the first character rules out nearly all.
    if (name.isEmpty() || "iIeE_-".indexOf(name.charAt(0)) < 0) {
      return false;
    }
    String plain = plain(name);
    return plain.regionMatches(true, 0, "if", 0, 2) || plain.equalsIgnoreCase("expectedVersion");
  }

  private static String plain(String name) {
    return name.replace("_", "").replace("-", "");
  }
}
