import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.JSON;
import org.openapitools.client.api.DefaultApi;
import org.openapitools.client.model.DiagonalsRequest;
import org.openapitools.client.model.DiceRequest;
import org.openapitools.client.model.Failure;
import org.openapitools.client.model.FailureError;
import org.openapitools.client.model.NinjaRequest;
import org.openapitools.client.model.SaperRequest;
import org.openapitools.client.model.WallgridReply;
import org.openapitools.client.model.WallgridRequest;
import org.openapitools.client.model.WallgridRequest.OpEnum;
import org.openapitools.client.model.WallgridRequestState;

/**
 * Sends each example request in the OpenAPI document through the generated models, and expects the
 * example reply.
 */
public final class EveryForm {
  private interface Call {
    Object send(String json) throws Exception;
  }

  private final DefaultApi api;
  private final JsonObject schemas;
  private int forms;

  private EveryForm(String url) throws Exception {
    api = new DefaultApi(new ApiClient().setBasePath(url).setReadTimeout(60_000));
    schemas =
        JsonParser.parseString(Files.readString(Path.of("openapi.json")))
            .getAsJsonObject()
            .getAsJsonObject("components")
            .getAsJsonObject("schemas");
  }

  public static void main(String[] args) throws Exception {
    var test = new EveryForm(args[0]);
    test.examples();
    test.versionsAndErrors();
    System.out.println("The Java client works, for " + test.forms + " examples and for errors.");
  }

  private void examples() throws Exception {
    examples("Wallgrid", json -> grid(WallgridRequest.fromJson(json)));
    examples("Saper", json -> api.saper(SaperRequest.fromJson(json), null, null, null, null));
    examples(
        "Diagonals",
        json -> api.diagonals(DiagonalsRequest.fromJson(json), null, null, null, null));
    examples("Dice", json -> dice(DiceRequest.fromJson(json)));
    examples("Ninja", json -> api.ninja(NinjaRequest.fromJson(json), null, null, null, null));
  }

  private void examples(String puzzle, Call call) throws Exception {
    JsonArray requests = schemas.getAsJsonObject(puzzle + "Request").getAsJsonArray("examples");
    JsonArray replies = schemas.getAsJsonObject(puzzle + "Reply").getAsJsonArray("examples");
    expect(false, requests.isEmpty());
    for (int i = 0; i < requests.size(); i++, forms++) {
      Object reply = call.send(requests.get(i).toString());
      expect(replies.get(i), JsonParser.parseString(JSON.serialize(reply)));
    }
  }

  private void versionsAndErrors() throws Exception {
    var state = new WallgridRequestState().n(100).tiles(Map.of());
    var restore = new WallgridRequest().op(OpEnum.PUZZLEQ_RESTORE).version(1L).state(state);
    long version = grid(restore).getVersion();
    expect(true, version > Integer.MAX_VALUE);
    grid(new WallgridRequest().op(OpEnum.REMOVE).x(2).y(2).ifVersion(version));
    expect(100, grid(new WallgridRequest().op(OpEnum.SHOW)).getResult().getRows().size());

    var stale = new WallgridRequest().op(OpEnum.DELETE).ifVersion(version);
    expect(version + 1, failure(() -> grid(stale), 409).getVersion());
    FailureError invalid = failure(() -> dice(new DiceRequest().input("1 Z")), 422);
    expect("puzzles.dice.requests", invalid.getSource().getTopic());
    var huge = new DiceRequest().route("X".repeat(900_000));
    expect("LIMIT_EXCEEDED", failure(() -> dice(huge), 413).getCode());
  }

  private WallgridReply grid(WallgridRequest request) throws ApiException {
    return api.wallgridWithKey("java", request, null, null, null, null);
  }

  private Object dice(DiceRequest request) throws ApiException {
    return api.dice(request, null, null, null, null);
  }

  private static FailureError failure(Callable<?> call, int status) throws Exception {
    try {
      throw new AssertionError("expected " + status + ", but got " + call.call());
    } catch (ApiException refused) {
      expect(status, refused.getCode());
      return Failure.fromJson(refused.getResponseBody()).getError();
    }
  }

  private static void expect(Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new AssertionError("expected " + expected + ", but got " + actual);
    }
  }
}
