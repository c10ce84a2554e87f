package dev.puzzleq.contracts.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FingerprintTest {
  private static final String REQUEST = "{'op':'remove','cells':[[2,3],[4,5]],'more':{'a':true}}";

  private static int of(String json) {
    return (int) JsonIn.read(json.replace('\'', '"').getBytes(UTF_8)).fingerprint();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{ 'more' : {'a':true}, 'cells':[ [2,3], [4,5] ],\r\n'op':'remove' }",
        "{'id':7,'op':'remov\\u0065','cells':[[2.0,3],[4,5e0]],'more':{'a':true},'n':null}"
      })
  void theSameValueHasTheSameFingerprint(String other) {
    assertThat(of(other)).isEqualTo(of(REQUEST));
  }

  @Test
  void otherValuesHaveOthers() {
    var requests =
        Stream.of(
            REQUEST,
            REQUEST.replace("[2,3],[4,5]", "[4,5],[2,3]"),
            REQUEST.replace("[2,3],[4,5]", "[2,3,4,5]"),
            REQUEST.replace("true", "'true'"),
            REQUEST.replace("'a'", "'id':1,'a'"),
            REQUEST + "x");
    var cells = IntStream.range(0, 2500).mapToObj(i -> "{'x':" + i / 50 + ",'y':" + i % 50 + "}");
    assertThat(Stream.concat(requests, cells).map(FingerprintTest::of)).doesNotHaveDuplicates();
  }

  @Test
  void itIsWhatStoredReceiptsHold() {
    assertThat(of(REQUEST)).isEqualTo(1_280_052_619);
  }
}
