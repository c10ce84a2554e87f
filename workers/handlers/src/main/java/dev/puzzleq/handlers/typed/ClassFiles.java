package dev.puzzleq.handlers.typed;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** Opens users' class files for ASM. */
public final class ClassFiles {
  private static final int VERSION_OFFSET = 4;

  private ClassFiles() {}

  /** ASM refuses a class of a later Java than its own, although what we look at never changes. */
  public static ClassReader read(InputStream file) throws IOException {
    try (file) {
      return new ClassReader(
          ByteBuffer.wrap(file.readAllBytes()).putInt(VERSION_OFFSET, Opcodes.V17).array());
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new IOException("a class file is damaged", e);
    }
  }
}
