<?xml version="1.0" encoding="UTF-8"?>
<!-- Puzzles of your own. Run `mvn install -DskipTests` at the top first. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>example</groupId>
  <artifactId>own-puzzle</artifactId>
  <version>1</version>

  <properties>
    <puzzleq.version>0.3.0</puzzleq.version>
    <!-- The image runs Java 17. -->
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.puzzleq</groupId>
      <artifactId>puzzleq-api</artifactId>
      <version>${puzzleq.version}</version>
    </dependency>
    <!-- Only EmbeddedTest needs this one. -->
    <dependency>
      <groupId>dev.puzzleq</groupId>
      <artifactId>puzzleq-embedded</artifactId>
      <version>${puzzleq.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.5</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>own-puzzle</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
    </plugins>
  </build>
</project>
