package dev.puzzleq.contest.judge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.contest.files.ContestFailure;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A process and everything it starts. A child whose parent has exited is no longer a descendant,
 * but it stays in its Unix session. So the process gets a session of its own, on systems that have
 * {@code setsid}.
 */
final class Session {
  private static final boolean HAS_SETSID = isProgram("setsid");

  private final Process leader;

  Session(List<String> command) {
    // Behind setsid, a missing program would look like one that exits early.
    if (!isProgram(command.get(0))) {
      throw ContestFailure.badInput(
          "cannot run " + command.get(0) + ": not found or not executable");
    }
    var line = new ArrayList<>(HAS_SETSID ? List.of("setsid", "--") : List.<String>of());
    line.addAll(command);
    try {
      leader = new ProcessBuilder(line).start();
    } catch (IOException e) {
      throw ContestFailure.badInput("cannot run " + command.get(0), e);
    }
  }

  Process leader() {
    return leader;
  }

  /** Repeats until it finds no new process, since a process may fork just before it is killed. */
  synchronized void kill() {
    Set<ProcessHandle> killed = new HashSet<>();
    for (List<ProcessHandle> found = members(); killed.addAll(found); found = members()) {
      found.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private List<ProcessHandle> members() {
    return ProcessHandle.allProcesses()
        .filter(process -> process.equals(leader.toHandle()) || isInSession(process))
        .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
        .toList();
  }

  /** After the name in brackets, proc_pid_stat(5) has the state, parent, group and session. */
  private boolean isInSession(ProcessHandle process) {
    try {
      String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"), ISO_8859_1);
      String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", 5);
      return Long.parseLong(fields[3]) == leader.pid();
    } catch (IOException gone) {
      return false;
    }
  }

  private static boolean isProgram(String name) {
    String path = requireNonNullElse(System.getenv("PATH"), "");
    Stream<Path> candidates =
        name.contains(File.separator)
            ? Stream.of(Path.of(name))
            : Arrays.stream(path.split(File.pathSeparator, -1)).map(dir -> Path.of(dir, name));
    return candidates.anyMatch(file -> Files.isRegularFile(file) && Files.isExecutable(file));
  }
}
