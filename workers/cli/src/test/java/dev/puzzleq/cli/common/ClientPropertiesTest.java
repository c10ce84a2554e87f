package dev.puzzleq.cli.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contracts.internal.Exit;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientPropertiesTest {
  @TempDir Path folder;

  private Map<String, String> load(String text, String charset) throws IOException {
    Path file = folder.resolve("client.properties");
    return ClientProperties.load(Files.writeString(file, text, Charset.forName(charset)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void fillsInVariablesAndLeavesOtherDollarsAlone(String charset) throws IOException {
    assertThat(load("\uFEFFa=ż${env:PATH}!\r\nb=$1${x}${file:y}", charset))
        .isEqualTo(Map.of("a", "ż" + System.getenv("PATH") + "!", "b", "$1${x}${file:y}"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"PUZZLEQ_UNSET", "PATH:-fallback"})
  void anUnsetVariableIsNamed(String name) {
    assertThatThrownBy(() -> load("a=${env:" + name + "}", "UTF-8"))
        .isInstanceOf(Exit.class)
        .hasMessageEndingWith("needs the environment variable " + name + ", which is not set");
  }

  @Test
  void anotherEncodingIsRefused() {
    assertThatThrownBy(() -> load("a=é", "ISO-8859-1")).hasMessageEndingWith("is not UTF-8");
  }
}
