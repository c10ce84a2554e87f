package dev.puzzleq.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.cli.common.InProcess;
import dev.puzzleq.testing.Program;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeysCommandTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      keys dice                         | dice keeps no state
      keys wallgird                     | there is no puzzle 'wallgird'
      keys wallgrid --delete            | needs names or --idle-for
      grids --delete                    | needs names or --idle-for
      keys wallgrid a --delete --export | cannot go with --export
      """)
  void aMistakeIsExplainedBeforeKafkaIsAsked(String command, String message) {
    Program.Result result = InProcess.run("", command.split(" "));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(message);
  }
}
