package example;

import dev.puzzleq.client.JobFailedException;
import dev.puzzleq.client.PuzzleClient;
import java.util.concurrent.CompletableFuture;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Each method returns the client's future, so that no thread waits for the workers. */
@RestController
class PlanController {
  record Plan(String name, int rooms) {}

  private final PuzzleClient puzzleq;

  PlanController(PuzzleClient puzzleq) {
    this.puzzleq = puzzleq;
  }

  @PutMapping("/plans/{name}")
  CompletableFuture<Plan> start(@PathVariable String name, @RequestParam int size) {
    return puzzleq.grid(name).replace(size).thenApply(grid -> new Plan(name, grid.rooms()));
  }

  @DeleteMapping("/plans/{name}/walls/{x}/{y}")
  CompletableFuture<Plan> knockOut(
      @PathVariable String name, @PathVariable int x, @PathVariable int y) {
    return puzzleq.grid(name).remove(x, y).thenApply(rooms -> new Plan(name, rooms));
  }

  @ExceptionHandler
  ProblemDetail noSuchPlan(JobFailedException.NotFound failure) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.NOT_FOUND, failure.getMessage());
  }

  @ExceptionHandler
  ProblemDetail refused(JobFailedException.InvalidRequest failure) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, failure.getMessage());
  }
}
