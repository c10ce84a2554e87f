package dev.puzzleq.cli;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.cli.common.Stderr;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.cli.contest.CheckCommand;
import dev.puzzleq.cli.contest.JudgeCommand;
import dev.puzzleq.cli.contest.SolveCommand;
import dev.puzzleq.cli.contest.TestsCommand;
import dev.puzzleq.cli.inspect.DeadLettersCommand;
import dev.puzzleq.cli.inspect.GridsCommand;
import dev.puzzleq.cli.inspect.KeysCommand;
import dev.puzzleq.cli.inspect.StatusCommand;
import dev.puzzleq.cli.inspect.TopicsCommand;
import dev.puzzleq.cli.log.Trace;
import dev.puzzleq.cli.serve.DevCommand;
import dev.puzzleq.cli.serve.GatewayCommand;
import dev.puzzleq.cli.serve.WorkerCommand;
import dev.puzzleq.cli.submit.SubmitCommand;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.handlers.Puzzles;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The {@code puzzleq} command. No Kafka class is loaded until a command needs Kafka. */
@Command(
    name = "puzzleq",
    description = "Exactly-once puzzle workers on Apache Kafka.",
    scope = CommandLine.ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExample:%n",
    footer = "  puzzleq submit --embedded examples/jobs.jsonl")
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          SubmitCommand.class,
          SolveCommand.class,
          CheckCommand.class,
          TestsCommand.class,
          JudgeCommand.class,
          DevCommand.class,
          WorkerCommand.class,
          GatewayCommand.class,
          StatusCommand.class,
          KeysCommand.class,
          GridsCommand.class,
          DeadLettersCommand.class,
          TopicsCommand.class);

  @Option(
      names = "--verbose",
      scope = CommandLine.ScopeType.INHERIT,
      fallbackValue = "true",
      order = 99,
      description = "Show stack traces and Kafka's own logs.")
  void verbose(boolean on) {
    if (on) {
      System.setProperty(Trace.VERBOSE, "true");
    }
  }

  public static void main(String[] args) {
    // Output is for scripts too, and Kafka formats numbers and folds case in the default locale.
    Locale.setDefault(Locale.ROOT);
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> Runtime.getRuntime().halt(Stderr.report(failure)));
    Puzzles.check();
    System.exit(run(args));
  }

  /** Runs a command line, and returns its exit status. */
  public static int run(String... args) {
    var puzzleq =
        withCommandsFor(args)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setDefaultValueProvider(Main::fromEnvironment)
            .setParameterExceptionHandler((mistake, unused) -> wrongUsage(mistake))
            .setExecutionExceptionHandler((failure, command, parsed) -> Stderr.report(failure));
    CommandLine dev = puzzleq.getSubcommands().get("dev");
    if (dev != null) {
      DevCommand.dropClusterOptions(dev.getCommandSpec());
    }
    if (args.length == 0) {
      puzzleq.usage(System.err);
      return Exit.USAGE;
    }
    return puzzleq.execute(args);
  }

  /** Setting a command up loads its classes, so one that is named first is set up alone. */
  private static CommandLine withCommandsFor(String[] args) {
    var puzzleq = new CommandLine(new Main());
    for (Class<?> command : COMMANDS) {
      if (args.length > 0 && args[0].equals(command.getAnnotation(Command.class).name())) {
        return puzzleq.addSubcommand(command);
      }
    }
    COMMANDS.forEach(puzzleq::addSubcommand);
    return puzzleq.addSubcommand(Completion.class).addSubcommand(CommandLine.HelpCommand.class);
  }

  /**
   * {@code --topic-prefix} can come from {@code PUZZLEQ_TOPIC_PREFIX}, and so on, but the options
   * that choose keys or delete them cannot.
   */
  private static @Nullable String fromEnvironment(CommandLine.Model.ArgSpec argument) {
    if (argument instanceof CommandLine.Model.OptionSpec option
        && !option.usageHelp()
        && !option.versionHelp()
        && !option.longestName().matches("--delete|--idle-for")) {
      String value = System.getenv(variable(option));
      return value == null || value.isEmpty() ? null : value;
    }
    return null;
  }

  private static String variable(CommandLine.Model.OptionSpec option) {
    return "PUZZLEQ_"
        + option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
  }

  private static int wrongUsage(ParameterException mistake) {
    String message = String.valueOf(mistake.getMessage());
    if (mistake.getArgSpec() instanceof CommandLine.Model.OptionSpec option
        && fromEnvironment(option) != null) {
      message += " (" + variable(option) + " is set)";
    }
    Exit.say(message);
    CommandLine.UnmatchedArgumentException.printSuggestions(
        mistake, mistake.getCommandLine().getErr());
    System.err.println(
        "See '" + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return Exit.USAGE;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"puzzleq " + Main.class.getPackage().getImplementationVersion()};
    }
  }

  @Command(
      name = "completion",
      description = "Print a completion script for bash or zsh.",
      footer = "  source <(puzzleq completion)")
  static final class Completion implements Runnable {
    @Spec @Nullable CommandSpec spec;

    @Override
    public void run() {
      Stdout.line(AutoComplete.bash("puzzleq", requireNonNull(spec).root().commandLine()));
      Stdout.flush();
    }
  }
}
