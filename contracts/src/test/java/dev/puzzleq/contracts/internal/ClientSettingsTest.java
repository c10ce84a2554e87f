package dev.puzzleq.contracts.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientSettingsTest {
  @ParameterizedTest
  @CsvSource({
    "isolation.level,read_uncommitted",
    "enable.auto.commit,true",
    "acks,1",
    "transactional.id,x",
    "group.id,x"
  })
  void refusesByNameWhatWouldBreakAGuarantee(String name, String value) {
    assertThatThrownBy(() -> new ClientSettings(Map.of(name, value))).hasMessageContaining(name);
  }

  @Test
  void takesTuningAndWhatIsTrueAnyway() {
    var settings =
        new ClientSettings(
            Map.of("acks", "-1", "isolation.level", "read_committed", "linger.ms", "9"));
    assertThat(settings.producer(Map.of("linger.ms", 1)))
        .containsEntry("linger.ms", "9")
        .containsEntry("acks", "all");
  }

  @Test
  void keepsThePasswordOutOfAComplaintAboutJaas() {
    assertThatThrownBy(
            () ->
                new ClientSettings(Map.of("sasl.jaas.config", "a.B required password=my hunter2;")))
        .hasMessageContaining("sasl.jaas.config")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }
}
