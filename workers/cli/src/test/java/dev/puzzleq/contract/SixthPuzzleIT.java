package dev.puzzleq.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.internal.ClientSettings;
import dev.puzzleq.handlers.wallgrid.WallgridHandler;
import dev.puzzleq.runtime.Worker;
import dev.puzzleq.runtime.WorkerSettings;
import dev.puzzleq.runtime.job.Entries;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.testing.Deployment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A second stateful puzzle needs a handler, and nothing from the runtime. */
class SixthPuzzleIT {
  /** Appends a text, so many times, to a numbered page. It keeps no entry 0. */
  private static final class Notebook implements Handler.Stateful {
    @Override
    public Message handle(Value request, Function<Entries.Access, Entries> open) {
      Entries pages = open.apply(Entries.Access.UPDATE);
      int page = request.get("page").asInt();
      String text =
          new String(requireNonNullElse(pages.get(page), new byte[0]), UTF_8)
              + "x".repeat(request.get("add").asInt());
      pages.put(page, text.getBytes(UTF_8));
      return out -> out.put("length", text.length());
    }

    @Override
    public String name() {
      return "notebook";
    }

    @Override
    public long footprint(byte[] header) {
      return 0;
    }

    @Override
    public Set<String> requestFields() {
      return Set.of("add");
    }

    @Override
    public Message export(Entries entries) {
      return out -> out.put("total", ByteBuffer.wrap(entries.get(0)).getLong());
    }

    @Override
    public Message restore(Value state, Entries entries) {
      entries.put(0, ByteBuffer.allocate(8).putLong(state.get("total").asLong()).array());
      return export(entries);
    }
  }

  private static Worker start(Deployment kafka) {
    var clients = new ClientSettings(Map.of("bootstrap.servers", kafka.address));
    Worker worker =
        Worker.start(
            WorkerSettings.of(clients, kafka.topics),
            List.of(new WallgridHandler(), new Notebook()),
            null);
    assertThat(kafka.closing(worker).awaitReady(Duration.ofMinutes(1))).isTrue();
    return worker;
  }

  private static String add(Deployment kafka, int page, int characters) {
    JsonNode reply = kafka.ask("notebook", "a", "{'page':%d,'add':%d}".formatted(page, characters));
    return (reply.has("error") ? reply.at("/error/code") : reply.at("/result/length")).asString();
  }

  @Test
  void itsStateSurvivesARestartAndAnOddEntryFailsOnlyItsJob() throws Exception {
    try (var kafka = new Deployment()) {
      Worker first = start(kafka);
      assertThat(add(kafka, 1, 3)).isEqualTo("3");
      assertThat(add(kafka, 1, 3_000_000)).isEqualTo("LIMIT_EXCEEDED");
      assertThat(add(kafka, 65_537, 5)).isEqualTo("INTERNAL");
      assertThat(add(kafka, 65_535, 5)).isEqualTo("5");
      assertThat(add(kafka, 1, 1)).isEqualTo("4");
      first.close();

      start(kafka);
      assertThat(add(kafka, 1, 1)).isEqualTo("5");
      assertThat(add(kafka, 65_535, 1)).isEqualTo("6");
      assertThat(kafka.ask("wallgrid", "a", "{'op':'create','n':2}").has("result")).isTrue();
    }
  }
}
