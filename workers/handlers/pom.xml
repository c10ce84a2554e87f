<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.puzzleq</groupId>
    <artifactId>puzzleq-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>puzzleq-handlers</artifactId>
  <description>One small package per puzzle, joining its messages to its solver</description>

  <dependencies>
    <dependency>
      <groupId>dev.puzzleq</groupId>
      <artifactId>puzzleq-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.puzzleq</groupId>
      <artifactId>puzzleq-solvers</artifactId>
      <version>${project.version}</version>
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
                <include>dev.puzzleq:puzzleq-runtime</include>
                <include>dev.puzzleq:puzzleq-solvers</include>
              </includes>
            </bannedDependencies>
          </rules>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
