package dev.puzzleq.cli.inspect;

import dev.puzzleq.contracts.internal.Failures;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** One thread of one worker, as its group describes it. Its client id tells which. */
record Member(String worker, String version, int thread, Set<TopicPartition> partitions) {
  /** The one release whose client ids carry no version and no worker's name. */
  private static final String FIRST_RELEASE = "0.1.0";

  /** Members that are not workers are left out. */
  static List<Member> of(Admin admin, String group, String puzzle) {
    Pattern clientId =
        Pattern.compile(
            "(puzzleq_(?<version>[^_]+)_(?<name>.+)_)?puzzleq-"
                + Pattern.quote(puzzle)
                + "-(?<thread>\\d{1,9})$");
    try {
      return Failures.await(admin.describeConsumerGroups(List.of(group)).all()).values().stream()
          .flatMap(description -> description.members().stream())
          .<Member>mapMulti(
              (member, workers) -> {
                Matcher parts = clientId.matcher(member.clientId());
                if (parts.find()) {
                  workers.accept(of(member, parts));
                }
              })
          .toList();
    } catch (GroupIdNotFoundException e) {
      return List.of();
    }
  }

  private static Member of(MemberDescription member, Matcher clientId) {
    boolean first = clientId.group("version") == null;
    return new Member(
        first ? member.groupInstanceId().orElse(member.host()) : clientId.group("name"),
        first ? FIRST_RELEASE : clientId.group("version"),
        Integer.parseInt(clientId.group("thread")),
        member.assignment().topicPartitions());
  }
}
