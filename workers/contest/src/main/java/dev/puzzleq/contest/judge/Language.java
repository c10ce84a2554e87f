package dev.puzzleq.contest.judge;

import dev.puzzleq.contest.files.Folders;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The languages of submissions: how each is recognised, and what it needs installed. */
enum Language {
  PYTHON("python3", "python3", "__main__", "py"),
  JAVA("javac", "default-jdk-headless", "\\bvoid\\s+main\\s*\\(", "java"),
  C("gcc", "build-essential", "\\bmain\\s*\\(", "c"),
  CPP("g++", "build-essential", "\\bmain\\s*\\(", "cpp cc cxx c++"),
  /** A header, which is copied but is never the program. */
  HEADER("", "", "(?!)", "h hpp hh");

  final String compiler;
  final String debianPackage;

  /** What marks the file in which a program starts. */
  final String main;

  private final String endings;

  Language(String compiler, String debianPackage, String main, String endings) {
    this.compiler = compiler;
    this.debianPackage = debianPackage;
    this.main = main;
    this.endings = endings;
  }

  static Optional<Language> of(Path file) {
    return Stream.of(values())
        .filter(language -> List.of(language.endings.split(" ", -1)).contains(Folders.ending(file)))
        .findFirst();
  }
}
