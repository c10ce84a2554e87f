package dev.puzzleq.handlers;

import dev.puzzleq.api.Puzzle;
import dev.puzzleq.api.internal.PuzzleFault;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.handlers.typed.TypedHandler;
import dev.puzzleq.runtime.job.Handler;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * The puzzles that this process knows: those that a services file lists, on the class path or on
 * {@code PUZZLEQ_CLASSPATH}. The built-in ones come first.
 */
public final class Puzzles {
  static final String SERVICES = "META-INF/services/" + Puzzle.class.getName();

  private static @Nullable Puzzles known;

  private final ClassLoader loader;
  private final List<Handler> handlers = new ArrayList<>();
  private final Map<String, String> classOfName = new HashMap<>();

  /** Throws {@link Exit} for a puzzle that cannot run. */
  Puzzles(ClassLoader loader) {
    this.loader = loader;
    try {
      ServiceLoader.load(Puzzle.class, loader).stream()
          .sorted(Comparator.comparing(listed -> !Handler.class.isAssignableFrom(listed.type())))
          .forEachOrdered(this::add);
    } catch (ServiceConfigurationError e) {
      throw new Exit(
          Exit.USAGE,
          "%s: %s. Each line of that file must be the full name of a public puzzle class in the jar, with a public constructor that has no parameters"
              .formatted(
                  SERVICES,
                  String.valueOf(e.getMessage()).replace(Puzzle.class.getName() + ": ", "")),
          e);
    } catch (LinkageError e) {
      throw cannotLoad("a class that " + SERVICES + " lists", e);
    }
  }

  private void add(ServiceLoader.Provider<Puzzle> listed) {
    String className = listed.type().getName();
    Handler handler;
    try {
      Puzzle puzzle = listed.get();
      handler = puzzle instanceof Handler builtIn ? builtIn : TypedHandler.of(puzzle);
    } catch (PuzzleFault explained) {
      throw new Exit(Exit.USAGE, String.valueOf(explained.getMessage()), explained);
    } catch (ServiceConfigurationError | LinkageError | RuntimeException e) {
      throw cannotLoad(className, e);
    }
    String other = classOfName.put(handler.name(), className);
    if (other != null) {
      throw new Exit(
          Exit.USAGE,
          "%s and %s both have the name %s; give the second another, or leave it out"
              .formatted(other, className, handler.name()));
    }
    handlers.add(handler);
  }

  private static Exit cannotLoad(String what, Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String why;
    if (cause instanceof UnsupportedClassVersionError) {
      why =
          "%s is built for a newer Java than this one, %d; compile it with --release %2$d"
              .formatted(
                  String.valueOf(cause.getMessage()).split(" ", 2)[0].replace('/', '.'),
                  Runtime.version().feature());
    } else if (cause instanceof ClassNotFoundException) {
      why = "it needs " + cause.getMessage() + "; put that class's jar on PUZZLEQ_CLASSPATH too";
    } else {
      why = "it threw " + cause + "; --verbose shows where";
    }
    return new Exit(Exit.USAGE, "cannot load " + what + ": " + why, failure);
  }

  private static synchronized Puzzles known() {
    if (known == null) {
      known = new Puzzles(ClassPath.ofThisProcess().loader());
    }
    return known;
  }

  /**
   * Begins a command. It loads the puzzles, and throws {@link Exit} too for one that no services
   * file lists. Libraries that look for classes by name will find the user's jars.
   */
  public static void check() {
    known().refuseUnlisted(ClassPath.ofThisProcess());
    Thread.currentThread().setContextClassLoader(known().loader);
  }

  void refuseUnlisted(ClassPath path) {
    path.puzzleClasses()
        .forEach(
            (className, place) -> {
              if (!classOfName.containsValue(className)) {
                throw new Exit(
                    Exit.USAGE,
                    "%s in %s is a puzzle that no services file lists; put that name on a line of src/main/resources/%s, and build again"
                        .formatted(className, place, SERVICES));
              }
            });
  }

  List<Handler> handlers() {
    return List.copyOf(handlers);
  }

  public static List<Handler> all() {
    return known().handlers();
  }

  public static List<String> names() {
    return all().stream().map(Handler::name).toList();
  }

  /** Says that there is no such puzzle, and lists the puzzles that there are. */
  public static String unknown(String name) {
    return "there is no puzzle "
        + Printable.quote(name)
        + "; use one of "
        + String.join(", ", names())
        + ", or put your own puzzle's jar on PUZZLEQ_CLASSPATH";
  }
}
