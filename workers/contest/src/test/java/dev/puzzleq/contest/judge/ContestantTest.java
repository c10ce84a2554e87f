package dev.puzzleq.contest.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contracts.SaperReferee;
import dev.puzzleq.handlers.saper.SaperHandler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContestantTest {
  private static final Duration AMPLE = Duration.ofMinutes(3);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ACCEPTED       | echo odkryj 1 1; read a; echo bomba $((a + 1)) 2
          ACCEPTED       | printf '\\r\\n ODKRYJ 1 1 \\r\\nbomba 2 2'
          ACCEPTED       | echo bomba 2 2; sleep 600
          ACCEPTED       | head -c 5000000 /dev/zero >&2; echo bomba 2 2
          WRONG_MARK     | echo bomba 1 2
          WRONG_MARK     | echo bomba 4 4
          ILLEGAL_REVEAL | echo odkryj 2 2
          ILLEGAL_REVEAL | echo odkryj 0 1
          ILLEGAL_REVEAL | yes odkryj 1 1
          BAD_LINE       | echo bomba 2 2 2
          BAD_LINE       | yes
          BAD_LINE       | cat /dev/zero
          BAD_LINE       | while printf 'bomba 2 2 '; do :; done
          BAD_LINE       | while printf '        '; do :; done
          EARLY_EXIT     | echo odkryj 1 1
          EARLY_EXIT     | sleep 600 & echo odkryj 1 1; read a
          """)
  void givesTheVerdict(Verdict verdict, String script) {
    assertThat(play(script, AMPLE).verdict()).isEqualTo(verdict);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sleep 600", "printf 'odkryj 1 1'; read a", "yes ''", "yes >&2"})
  void runsOutOfTime(String script) {
    assertThat(play(script, Duration.ofMillis(200)).verdict()).isEqualTo(Verdict.TIME_LIMIT);
  }

  @Test
  void keepsTheGameAndTheStartOfStandardError() {
    assertThat(play("echo oops >&2; echo odkryj 1 1; echo odkryj 1 1", AMPLE).transcript())
        .containsExactly("> odkryj 1 1", "< 1", "> odkryj 1 1", "< -1", "! oops");
  }

  @Test
  void aMissingProgramIsNoVerdict() {
    try (var contestant = new Contestant(List.of("./no-such-player"))) {
      assertThatThrownBy(() -> contestant.play(ContestantTest::bombInTheMiddle, AMPLE))
          .hasMessage("cannot run ./no-such-player: not found or not executable");
    }
  }

  @Test
  void theRefereesTimeIsNotChargedToTheProgram() {
    Duration limit = Duration.ofSeconds(3);
    String script = "echo odkryj 1 1; read a; echo bomba 2 2";
    CompletableFuture<Boolean> pastTheLimit =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(true, limit.toMillis() + 200, TimeUnit.MILLISECONDS);

    try (var contestant = new Contestant(List.of("sh", "-c", script))) {
      Match.Result result =
          contestant.play(
              moves -> pastTheLimit.thenApply(passed -> bombInTheMiddle(moves)).join(), limit);

      assertThat(result.verdict()).isEqualTo(Verdict.ACCEPTED);
    }
  }

  private static SaperReferee.Ruling bombInTheMiddle(List<String> moves) {
    return SaperHandler.referee(new SaperReferee(moves, new SaperReferee.Cell(2, 2)));
  }

  private static Match.Result play(String script, Duration limit) {
    try (var contestant = new Contestant(List.of("sh", "-c", script))) {
      return contestant.play(ContestantTest::bombInTheMiddle, limit);
    }
  }
}
