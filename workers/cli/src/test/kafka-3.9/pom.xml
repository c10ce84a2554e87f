<?xml version="1.0" encoding="UTF-8"?>
<!-- Not a module. A test has Maven fetch this older broker, and runs it as a process. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.puzzleq</groupId>
  <artifactId>older-broker</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>3.9.1</version>
    </dependency>
  </dependencies>
</project>
