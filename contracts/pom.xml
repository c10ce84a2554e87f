<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.puzzleq</groupId>
    <artifactId>puzzleq-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>puzzleq-contracts</artifactId>
  <description>What a producer depends on: names, messages, schemas and the Java client</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <!-- Only for PuzzleClient.puzzle. Its databind cannot run under Spring Boot 3's Jackson annotations. -->
    <dependency>
      <groupId>dev.puzzleq</groupId>
      <artifactId>puzzleq-api</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <configuration>
          <rules>
            <bannedDependencies>
              <includes>
                <include>org.apache.kafka:kafka-clients</include>
                <include>tools.jackson.core:jackson-core</include>
                <include>org.slf4j:slf4j-api</include>
                <include>dev.puzzleq:puzzleq-api</include>
              </includes>
            </bannedDependencies>
          </rules>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
