package dev.puzzleq.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.testing.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InputJobTest {
  private static InputJob read(String singleQuoted) {
    byte[] text = Json.quoted(singleQuoted).getBytes(UTF_8);
    return InputJob.read(new Piece(text, text.length, 1, 1));
  }

  @Test
  void aKeyIsTextOrAnyBytes() {
    assertThat(read("{'puzzle':'Dice','key':'ż'}").key()).containsExactly(0xC5, 0xBC);
    assertThat(read("{'puzzle':'dice','keyBase64':'/wA='}").key()).containsExactly(0xFF, 0);
    assertThat(read("{'puzzle':'dice','key':null}").key()).isNull();
  }

  @Test
  void aJobWithHeadersSendsTheRequestAlone() {
    InputJob job =
        read("{'puzzle':'dice','id':1e3, 'headers':{'a':'b'},'more':{'key':[2.50]},'key':'k'}");
    assertThat(job.request()).asString().isEqualTo(Json.quoted("{'id':1e3,'more':{'key':[2.50]}}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'key':'a','keyBase64':'YQ=='       | keyBase64 cannot go with key
          'keyBase64':'a b'                  | it must be base64
          'headers':['a']                    | headers is an array of 1; it must be an object
          'headers':{'puzzleq_deadline':5}   | headers.puzzleq_deadline is 5; it must be a string
          'headers':{'kafka_replyTopic':'t'} | the header kafka_replyTopic addresses the reply
          """)
  void aBadKeyOrHeaderIsNamed(String fields, String message) {
    assertThatThrownBy(() -> read("{'puzzle':'dice'," + fields + "}"))
        .hasMessageContaining(message);
  }

  @Test
  void aKeyIsMeasuredAfterDecoding() {
    assertThat(read("{'puzzle':'dice','keyBase64':'" + "AAAA".repeat(341) + "'}").key())
        .hasSize(1023);
    assertThatThrownBy(() -> read("{'puzzle':'dice','keyBase64':'" + "AAAA".repeat(342) + "'}"))
        .hasMessageContaining("over 1024 bytes");
  }
}
