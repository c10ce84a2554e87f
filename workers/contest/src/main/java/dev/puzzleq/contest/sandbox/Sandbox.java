package dev.puzzleq.contest.sandbox;

import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.contracts.internal.Exit;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts programs, in bubblewrap unless they are trusted. Any thread may close it, to end them. */
public final class Sandbox implements AutoCloseable {
  private static final Path PROGRAM = Path.of("/program");

  private final Workspace workspace;
  private final @Nullable Bubblewrap bubblewrap;
  private final List<Path> secrets;
  private final Set<Run> running = ConcurrentHashMap.newKeySet();
  private boolean closed;

  private Sandbox(Workspace workspace, @Nullable Bubblewrap bubblewrap, List<Path> secrets) {
    this.workspace = workspace;
    this.bubblewrap = bubblewrap;
    this.secrets = secrets;
  }

  /** Programs run with the user's rights. Their time, memory and output are still watched. */
  public static Sandbox trusting(Workspace workspace) {
    return new Sandbox(workspace, null, List.of());
  }

  /** Fails unless bubblewrap works here. No program will see what is in the secret folders. */
  public static Sandbox confining(Workspace workspace, List<Path> secretFolders) {
    if (find("bwrap", hostPath()).isEmpty()) {
      throw unavailable("bwrap is not installed");
    }
    List<Path> secrets =
        Stream.concat(Stream.of(workspace.root()), secretFolders.stream().map(Sandbox::real))
            .toList();
    var sandbox =
        new Sandbox(
            workspace,
            new Bubblewrap(workspace.isOwnedByRoot(), secrets, saveFilter(workspace)),
            secrets);
    Launch probe = sandbox.running(sandbox.adopt(workspace.newFolder()), List.of("sleep", "0"));
    try (Run run = sandbox.start(probe, new Allowance(Duration.ofSeconds(30), 64), 0)) {
      run.watch(() -> {});
      if (run.status() != 0) {
        throw unavailable(String.join(" ", run.complaints()));
      }
    }
    return sandbox;
  }

  private static Path saveFilter(Workspace workspace) {
    byte[] filter =
        Seccomp.forThisMachine()
            .orElseThrow(() -> unavailable("the processor is neither x86-64 nor ARM64"));
    try {
      return Files.write(workspace.newFolder().resolve("seccomp"), filter);
    } catch (IOException e) {
      throw Workspace.cannotWrite(e);
    }
  }

  private static Exit unavailable(String why) {
    return Exit.usage(
        "there is no sandbox: "
            + why
            + ". It needs Linux with user namespaces, and bubblewrap 0.8 or later:"
            + " `sudo apt install bubblewrap`. --no-sandbox runs a program that you trust");
  }

  public Path newFolder() {
    return workspace.newFolder();
  }

  /** Takes over a folder from {@link #newFolder} that has been filled, and returns it. */
  public Path adopt(Path folder) {
    try {
      workspace.handOver(folder);
      return folder;
    } catch (IOException e) {
      throw Workspace.cannotWrite(e);
    }
  }

  /** The path at which a program sees its own folder. */
  public Path seenAt(Path folder) {
    return bubblewrap == null ? folder : PROGRAM;
  }

  /** A compiler, which starts in an adopted folder and may write there. */
  public Launch compiling(Path folder, List<String> command) {
    return new Launch(command, seenAt(folder), Map.of(PROGRAM, folder), true);
  }

  /** A program that reads an adopted folder, and starts in its scratch folder. */
  public Launch running(Path folder, List<String> command) {
    Path start = bubblewrap == null ? folder : Path.of(Bubblewrap.SCRATCH);
    return new Launch(command, start, Map.of(PROGRAM, folder), false);
  }

  /** A user's command, which sees the files that its words name, and the extra ones. */
  public Launch command(List<String> command, List<Path> extra) {
    String name = command.get(0);
    Path program =
        find(name, searchPath())
            .or(() -> find(name, hostPath()))
            .orElseThrow(() -> Exit.usage("cannot run " + name + ": not found or not executable"));
    if (bubblewrap == null) {
      return new Launch(command, Path.of("").toAbsolutePath(), Map.of(), false);
    }
    return new NamedFiles(this, bubblewrap, secrets).launch(program, command, extra);
  }

  public boolean has(String tool) {
    return find(tool, searchPath()).isPresent();
  }

  /** Starts a program that may write so many bytes to its standard output. */
  public synchronized Run start(Launch launch, Allowance limits, long outputBytes) {
    checkOpen();
    ProcessBuilder builder =
        bubblewrap == null
            ? new ProcessBuilder(launch.command()).directory(launch.directory().toFile())
            : bubblewrap.confine(launch, limits);
    // A JVM would size its heap and its threads by the whole machine.
    builder
        .environment()
        .put(
            "JAVA_TOOL_OPTIONS",
            "-XX:MaxRAM="
                + limits.bytes()
                + " -XX:MaxRAMPercentage=75 -XX:ActiveProcessorCount=1 -Xss64m"
                + (bubblewrap == null ? "" : " -Djava.io.tmpdir=" + Bubblewrap.SCRATCH));
    try {
      var run = new Run(builder.start(), limits, outputBytes, this::ended);
      running.add(run);
      return run;
    } catch (IOException e) {
      throw Exit.cannot("run", launch.command().get(0), e);
    }
  }

  private void ended(Run run) {
    running.remove(run);
    checkOpen();
  }

  /** After a signal, the current runs get no verdict, none follows, and nothing is printed. */
  private synchronized void checkOpen() {
    if (closed) {
      throw new Exit(Exit.FAILED, "");
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    running.forEach(Run::kill);
  }

  private List<Path> searchPath() {
    return bubblewrap == null ? hostPath() : bubblewrap.searchPath();
  }

  static List<Path> hostPath() {
    String path = requireNonNullElse(System.getenv("PATH"), "");
    return Stream.of(path.split(File.pathSeparator, -1)).map(Path::of).toList();
  }

  static Optional<Path> find(String program, List<Path> folders) {
    Stream<Path> candidates =
        program.contains(File.separator)
            ? Stream.of(Path.of(program))
            : folders.stream().map(folder -> folder.resolve(program));
    return candidates
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .map(Path::toAbsolutePath)
        .findFirst();
  }

  static Path real(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException e) {
      throw Exit.cannot("read", file, e);
    }
  }
}
