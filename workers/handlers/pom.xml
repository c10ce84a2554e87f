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
  <description>The loader of puzzles, and one small package for each built-in one</description>

  <dependencies>
    <dependency>
      <groupId>dev.puzzleq</groupId>
      <artifactId>puzzleq-api</artifactId>
      <version>${project.version}</version>
    </dependency>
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
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>9.10.1</version>
    </dependency>
    <dependency>
      <groupId>dev.puzzleq</groupId>
      <artifactId>puzzleq-runtime</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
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
                <include>dev.puzzleq:puzzleq-api</include>
                <include>dev.puzzleq:puzzleq-runtime</include>
                <include>dev.puzzleq:puzzleq-solvers</include>
                <include>org.ow2.asm:asm</include>
              </includes>
            </bannedDependencies>
          </rules>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
