package dev.puzzleq.contest.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.puzzleq.contracts.internal.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The files that a run uses. Refuses an output that would replace an input or another output. */
final class Claims {
  private final Map<Path, String> uses = new HashMap<>();

  Claims(List<Input> inputs) {
    for (Input input : inputs) {
      Path file = input.isStandard() ? Path.of("/dev/stdin") : input.path();
      uses.put(resolved(file), "the input " + input.name());
    }
  }

  void claim(Path file, String use) {
    String earlier = uses.putIfAbsent(resolved(file), use);
    if (earlier != null) {
      throw Exit.usage(file + " would be both " + earlier + " and " + use + "; rename one of them");
    }
    // The rename that publishes a file would replace a link or a device, not write through it.
    if (Files.exists(file, NOFOLLOW_LINKS) && !Files.isRegularFile(file, NOFOLLOW_LINKS)) {
      throw Exit.usage("cannot write " + file + ": not a regular file");
    }
  }

  /** Follows links for as much of the path as exists. */
  private static Path resolved(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException missing) {
      Path parent = file.toAbsolutePath().getParent();
      return parent == null ? file : resolved(parent).resolve(file.getFileName());
    }
  }
}
