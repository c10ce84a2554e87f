package dev.puzzleq.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contracts.internal.ClientSettings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClientsTest {
  private static Map<String, Object> config(String name, String value) {
    return Clients.producerConfig(new ClientSettings(Map.of(name, value)));
  }

  @Test
  void aWaitThatWouldLookStuckIsRefusedByName() {
    for (String name : List.of("request.timeout.ms", "delivery.timeout.ms", "max.block.ms")) {
      assertThatThrownBy(() -> config(name, "120000")).hasMessageContaining(name);
    }
  }

  @Test
  void aLongTransactionDoesNotMakeForALongWait() {
    assertThat(config("transaction.timeout.ms", "900000")).containsEntry("max.block.ms", 50_000);
  }
}
