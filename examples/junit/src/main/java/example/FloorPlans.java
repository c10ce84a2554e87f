package example;

import dev.puzzleq.client.PuzzleClient;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** A service that keeps floor plans as puzzleq's grids. */
@SpringBootApplication
public class FloorPlans {
  public static void main(String[] args) {
    SpringApplication.run(FloorPlans.class, args);
  }

  /** One client serves every thread. Spring closes it with the application. */
  @Bean
  PuzzleClient puzzleClient(@Value("${puzzleq.bootstrap-servers}") String servers) {
    return PuzzleClient.connect(servers);
  }
}
