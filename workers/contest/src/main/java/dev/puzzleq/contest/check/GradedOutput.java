package dev.puzzleq.contest.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contest.files.Input;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import java.util.List;

/**
 * The verdict on one output, in the three forms that {@code check} prints.
 *
 * @param alone the lines to print when this is the only output
 * @param summary what follows the output's name when it is one of several
 * @param result the result that a worker gives for the same check
 */
public record GradedOutput(
    Input output, boolean correct, List<String> alone, String summary, Message result) {

  public String oneLine() {
    return output.name() + ": " + summary;
  }

  public String json() {
    return new String(JsonOut.bytes(out -> result.write(out.put("file", output.name()))), UTF_8);
  }
}
