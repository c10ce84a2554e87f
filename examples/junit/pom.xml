<?xml version="1.0" encoding="UTF-8"?>
<!-- A Spring Boot service of your own. Run `mvn install -DskipTests` at the top first. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>4.2.1</version>
    <relativePath/>
  </parent>

  <groupId>example</groupId>
  <artifactId>floor-plans</artifactId>
  <version>1</version>

  <properties>
    <puzzleq.version>0.3.0</puzzleq.version>
    <!-- For Boot 3.5, whose Testcontainers 1 has other names for its modules. -->
    <testcontainers.version>2.0.5</testcontainers.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-web</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.puzzleq</groupId>
      <artifactId>puzzleq-contracts</artifactId>
      <version>${puzzleq.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-test</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.puzzleq</groupId>
      <artifactId>puzzleq-embedded</artifactId>
      <version>${puzzleq.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- Only WithDockerTest needs these two. -->
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers-kafka</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers-junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
