package dev.puzzleq.contest.judge;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads a class file, as chapter 4 of the JVM specification lays it out, without loading it. */
final class ClassFile {
  private ClassFile() {}

  /** Whether the class comes from that source file, and itself has a {@code main(String[])}. */
  static boolean declaresMain(Path file, String sourceFile) throws IOException {
    var in = new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(file)));
    in.skipNBytes(8); // the magic number and the version
    String[] texts = constants(in);
    in.skipNBytes(6); // the flags, the class and its superclass
    in.skipNBytes(2L * in.readUnsignedShort()); // the interfaces
    members(in, texts); // the fields
    return members(in, texts).contains("main([Ljava/lang/String;)V")
        && Arrays.asList(texts).contains(sourceFile);
  }

  private static String[] constants(DataInputStream in) throws IOException {
    String[] texts = new String[in.readUnsignedShort()];
    for (int i = 1; i < texts.length; i++) {
      switch (in.readUnsignedByte()) {
        case 1 -> texts[i] = in.readUTF();
        case 5, 6 -> {
          in.skipNBytes(8);
          i++; // a long or a double takes two places
        }
        case 7, 8, 16, 19, 20 -> in.skipNBytes(2);
        case 15 -> in.skipNBytes(3);
        default -> in.skipNBytes(4);
      }
    }
    return texts;
  }

  /** The name and the descriptor of each field or method. */
  private static List<String> members(DataInputStream in, String[] texts) throws IOException {
    List<String> members = new ArrayList<>();
    for (int left = in.readUnsignedShort(); left > 0; left--) {
      in.skipNBytes(2); // the flags
      members.add(texts[in.readUnsignedShort()] + texts[in.readUnsignedShort()]);
      for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
        in.skipNBytes(2); // the name
        in.skipNBytes(in.readInt());
      }
    }
    return members;
  }
}
