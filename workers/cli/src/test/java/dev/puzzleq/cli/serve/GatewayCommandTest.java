package dev.puzzleq.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.gateway.GatewaySettings;
import dev.puzzleq.gateway.Token;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** Only reads settings: nothing here opens a port. */
class GatewayCommandTest {
  @TempDir Path directory;

  private static GatewaySettings settings(String... arguments) {
    return CommandLine.populateCommand(new GatewayCommand(), arguments).settings();
  }

  private String tokenFile(String text) throws IOException {
    return "--token-file=" + Files.writeString(directory.resolve("tokens"), text);
  }

  @Test
  void theDefaultsAreLoopbackThirtySecondsAndAThousandCalls() {
    GatewaySettings settings = settings();

    assertThat(settings.address()).hasToString("/127.0.0.1:8080");
    assertThat(settings.timeout()).isEqualTo(Duration.ofSeconds(30));
    assertThat(settings.maxInFlight()).isEqualTo(1000);
    assertThat(settings.tokens()).isEmpty();
  }

  @Test
  void offLoopbackItNeedsTokensOrNoAuth() throws IOException {
    assertThatThrownBy(() -> settings("--http-host=0.0.0.0"))
        .isInstanceOf(Exit.class)
        .hasMessageContainingAll("--token-file", "--no-auth");
    assertThat(settings("--http-host=0.0.0.0", "--no-auth").tokens()).isEmpty();
    assertThat(settings("--http-host=0.0.0.0", tokenFile("a")).tokens())
        .containsExactly(Token.of("a"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a=\nb", "\uFEFFa=\r\nb\r\n", "\n  a=\t\n\nb \n\n", "a=\rb\r"})
  void aTokenFileMayComeFromAnyEditor(String text) throws IOException {
    assertThat(settings(tokenFile(text)).tokens())
        .containsExactly(new Token("a=", true, ""), new Token("b", true, ""));
  }

  @Test
  void aTokenMayHaveAScope() throws IOException {
    assertThat(settings(tokenFile("a read\nb\tWRITE  żółty/\nc read\u00A0Red-")).tokens())
        .containsExactly(
            new Token("a", false, ""),
            new Token("b", true, "żółty/"),
            new Token("c", false, "Red-"));
    for (String line : List.of("a readonly", "a red-", "a write red blue", "a read # watchers")) {
      assertThatThrownBy(() -> settings(tokenFile("b\n" + line))).hasMessageContaining("line 2");
    }
  }

  @Test
  void originsAreTakenAsBrowsersSpellThem() {
    assertThat(settings().origins()).isEmpty();
    assertThat(
            settings("--allow-origin=HTTPS://Game.example:443/, http://[::1]:8080,http://a:80")
                .origins())
        .containsExactly("https://game.example", "http://[::1]:8080", "http://a");
  }

  @Test
  void aTokenFileMayBeInUtf16() throws IOException {
    Path wide = Files.writeString(directory.resolve("wide"), "secret\r\n", UTF_16);

    assertThat(settings("--token-file=" + wide).tokens()).containsExactly(Token.of("secret"));
  }

  @Test
  void aTokenFileThatCannotBeUsedStopsTheStartWithoutBeingQuoted() throws IOException {
    assertThatThrownBy(() -> settings(tokenFile(" \n"))).hasMessageContaining("has no token");
    assertThatThrownBy(() -> settings(tokenFile("hasło"))).hasMessageContaining("ASCII");
    assertThatThrownBy(() -> settings(tokenFile("Bearer secret")))
        .hasMessageContaining("one word")
        .hasMessageNotContaining("secret");
    assertThatThrownBy(() -> settings("--token-file=" + directory.resolve("absent")))
        .hasMessageContaining("no such file");
  }

  @ParameterizedTest
  @CsvSource({
    "--http-port=65536, --http-port",
    "--max-in-flight=0, --max-in-flight",
    "--timeout=0, --timeout",
    "--allow-origin=*, --allow-origin",
    "--allow-origin=null, --allow-origin",
    "--allow-origin=game.example, --allow-origin",
    "--allow-origin=https://game.example/play, --allow-origin",
    "--no-auth --token-file=tokens, contradict"
  })
  void aWrongOptionIsNamed(String arguments, String named) {
    assertThatThrownBy(() -> settings(arguments.split(" ", -1)))
        .isInstanceOf(Exit.class)
        .hasMessageContaining(named);
  }
}
