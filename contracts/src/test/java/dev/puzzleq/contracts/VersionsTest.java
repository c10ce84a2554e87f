package dev.puzzleq.contracts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contracts.wire.JsonIn;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VersionsTest {
  private static long condition(String name, String value) {
    String json = "{\"op\":\"delete\",\"%s\":%s}".formatted(name, value);
    return Versions.condition(JsonIn.read(json.getBytes(UTF_8)).root(), Set.of("iframe"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ifVersion", "if_version", "If-Version", "IFVERSION", "_ifVersion"})
  void eachSpellingIsTheCondition(String name) {
    assertThat(condition(name, "3")).isEqualTo(3);
    assertThat(condition(name, "null")).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ifVerson",
        "if",
        "IfMatch",
        "IF_NOT_EXISTS",
        "if version",
        "_ifMatch",
        "expectedVersion",
        "expected_version",
        "Expected-Version"
      })
  void whatLooksLikeAConditionIsRefusedUnlessItIsNull(String name) {
    assertThatThrownBy(() -> condition(name, "3"))
        .hasMessageContaining("ifVersion")
        .isInstanceOfSatisfying(
            InvalidField.class, fault -> assertThat(fault.path()).isEqualTo(name));
    assertThat(condition(name, "null")).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "i", "_", "id", "iframe", "version", "expected", "diff"})
  void otherFieldsAreSkipped(String name) {
    assertThat(condition(name, "3")).isZero();
  }
}
