package dev.puzzleq.cli.inspect;

import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.cli.common.Stderr;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.cli.common.TopicOptions;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.handlers.Puzzles;
import dev.puzzleq.runtime.cluster.TopicPlan;
import dev.puzzleq.runtime.cluster.TopicSetup;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "topics",
    description = "Print the topics and ACLs that a deployment needs.",
    footer = "  puzzleq topics --create --partitions 12 --replication-factor 3")
public final class TopicsCommand extends Inspection {
  @Option(
      names = "--create",
      fallbackValue = "true",
      description = "Create the topics that are missing, and check the others.")
  boolean create;

  @Mixin TopicOptions creation = new TopicOptions();

  @Override
  public void run() {
    if (json) {
      Stderr.keepOutOfData();
    }
    List<TopicPlan> plans = TopicPlan.all(kafka.topics(), Puzzles.all());
    var topics = new Report("topic", "config");
    for (TopicPlan plan : plans) {
      topics.add(
          plan.name(),
          plan.config().entrySet().stream()
              .map(setting -> setting.getKey() + "=" + setting.getValue())
              .collect(Collectors.joining(",")));
    }
    Report acls = acls(kafka.topics());
    if (create) {
      List<String> created =
          Connection.use(
              kafka,
              connection ->
                  connection.patiently(
                      () ->
                          new TopicSetup(
                                  connection.admin(),
                                  creation.partitions(),
                                  creation.replicationFactor())
                              .createAndCheck(plans)));
      Exit.say(
          "created "
              + created.size()
              + " topics; "
              + (plans.size() - created.size())
              + " were there already");
    }
    print(
        out -> {
          topics.write(out, "topics");
          acls.write(out, "acls");
        },
        () -> {
          topics.printTable("");
          Stdout.line("");
          acls.printTable("");
        });
  }

  private static Report acls(Topics topics) {
    String all = topics.prefix() + ".";
    List<String> states = named(TopicPlan.Role.STATE, topics);
    var acls = new Report("role", "resource", "pattern", "name", "operations");
    acls.add("worker", "topic", "prefixed", all, "Read,Write,DescribeConfigs,Create");
    states.forEach(state -> acls.add("worker", "topic", "literal", state, "AlterConfigs"));
    acls.add("worker", "group", "prefixed", all, "Read");
    acls.add("worker", "transactional-id", "prefixed", topics.transactionalIdPrefix(), "Write");
    for (String puzzle : Puzzles.names()) {
      acls.add("client", "topic", "literal", topics.requests(puzzle), "Write");
      acls.add("client", "topic", "literal", topics.responses(puzzle), "Read");
      // Where NestJS and SmallRye expect their replies.
      acls.add("client", "topic", "literal", topics.requests(puzzle) + ".reply", "Read");
      acls.add("client", "topic", "literal", topics.requests(puzzle) + "-replies", "Read");
    }
    named(TopicPlan.Role.EVENTS, topics)
        .forEach(events -> acls.add("client", "topic", "literal", events, "Read"));
    acls.add("client", "topic", "prefixed", all + "replies.", "Read");
    // Frameworks read replies in a group, and librdkafka needs one even to assign partitions.
    acls.add("client", "group", "prefixed", all + "callers", "Read");
    acls.add("operator", "topic", "prefixed", all, "Read,DescribeConfigs,Create");
    states.forEach(state -> acls.add("operator", "topic", "literal", state, "AlterConfigs"));
    acls.add("operator", "group", "prefixed", all, "Describe");
    return acls;
  }

  private static List<String> named(TopicPlan.Role role, Topics topics) {
    return TopicPlan.all(topics, Puzzles.all()).stream()
        .filter(plan -> plan.role() == role)
        .map(TopicPlan::name)
        .toList();
  }
}
