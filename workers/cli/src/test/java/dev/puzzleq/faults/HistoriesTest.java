package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoriesTest {
  /** A line is a reply, or a partition and an event. */
  private static final String SOUND =
      """
      {'version':1,'changed':true,'result':{'n':9,'rooms':0}}
      {'version':2,'changed':true,'result':{'deleted':true}}
      {'version':5,'changed':true,'result':{'n':4,'rooms':0}}
      {'version':6,'changed':true,'result':{'rooms':1}}
      {'version':7,'changed':true,'result':{'rooms':1}}
      {'version':7,'changed':false,'result':{'n':4,'rooms':1,'rows':['####','#..#','####','####']}}
      0{'op':'create','version':1,'n':9,'rooms':0}
      0{'op':'delete','version':2}
      0{'op':'create','version':5,'n':4,'rooms':0}
      0{'op':'remove','previous':5,'version':7,'cells':[[2,2],[3,2]],'rooms':1}
      """;

  private static List<String> breaches(String lines) {
    var histories = new Histories();
    for (String line : lines.lines().toList()) {
      if (line.startsWith("{")) {
        histories.reply("g", Json.of(line));
      } else if (!line.isEmpty()) {
        histories.event("g", line.charAt(0) - '0', Json.of(line.substring(1)));
      }
    }
    return histories.breaches();
  }

  @Test
  void acceptsASoundHistory() {
    assertThat(breaches(SOUND)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'version':6                 | {'version':7   | before the reply
          {'version':5                 | {'version':2   | before the reply
          'changed':false              | 'changed':true | before the reply
          'version':5,'n'              | 'version':1,'n' | before the event
          'previous':5                 | 'previous':6   | before the event
          [3,2]]                       | [2,2]]         | before the event
          0{'op':'delete','version':2} | ``             | 5 changes, and events for 4
          0{'op':'remove'              | 1{'op':'remove' | partitions 0 and 1
          [3,2]]                       | [2,3]]         | not shown as
          ]],'rooms':1                 | ]],'rooms':2   | not shown as
          """)
  void noticesEachKindOfBreach(String sound, String broken, String breach) {
    assertThat(breaches(SOUND.replace(sound, broken))).anyMatch(said -> said.contains(breach));
  }
}
