package dev.puzzleq.contracts;

/** The fields by which a change to any stateful puzzle speaks of versions. */
public final class Versions {
  /** The change takes effect only if the key has this version. */
  public static final String IF_VERSION = "ifVersion";

  /** The change brings state back from an export, so its version must be above all earlier ones. */
  public static final String IMPORTED = "imported";

  /** The op of an export's first job. */
  public static final String IMPORT = "import";

  private Versions() {}

  /**
   * The version that a change asks for, or 0 if it has no condition. To skip a misspelt name, or to
   * take 0 for none, would drop the condition in silence.
   */
  public static long condition(Value request) {
    long wanted = 0;
    for (Value field : request.getAllSpellings(IF_VERSION)) {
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

  /** Whether this is an export's first job, which has no key and lifts the versions of new keys. */
  public static boolean beginsImport(Value request) {
    return request.sets("op") && request.get("op").asWord().equals(IMPORT);
  }

  public static boolean isImported(Value request) {
    return request.sets(IMPORTED) && request.get(IMPORTED).asBoolean();
  }
}
