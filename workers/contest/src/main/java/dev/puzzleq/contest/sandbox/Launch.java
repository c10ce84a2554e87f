package dev.puzzleq.contest.sandbox;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A command, and all that it sees besides the system's software.
 *
 * @param directory where it starts, in the sandbox
 * @param files for each path in the sandbox, the copy that is shown there
 * @param writable whether it may change those copies, as only a compiler may
 */
public record Launch(
    List<String> command, Path directory, Map<Path, Path> files, boolean writable) {}
