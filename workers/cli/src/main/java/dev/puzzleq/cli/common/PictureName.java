package dev.puzzleq.cli.common;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.io.FilenameUtils;
import picocli.CommandLine;

/** Checks the argument of {@code --picture}, which must not promise a format other than SVG. */
public final class PictureName implements CommandLine.ITypeConverter<Path> {
  private static final Set<String> OTHER_FORMATS =
      Set.of(
          "png", "apng", "jpg", "jpeg", "gif", "webp", "avif", "heic", "bmp", "tif", "tiff", "ico",
          "pdf", "ps", "eps", "svgz");

  @Override
  public Path convert(String typed) {
    Path file = Path.of(typed);
    if (Files.isDirectory(file)) {
      throw new CommandLine.TypeConversionException(
          file + " is a directory; give --picture a name like OUT.svg");
    }
    String name = file.toString();
    String format = FilenameUtils.getExtension(name).toLowerCase(Locale.ROOT);
    if (OTHER_FORMATS.contains(format)) {
      throw new CommandLine.TypeConversionException(
          "pictures are SVG, not %s; name the file %s.svg"
              .formatted(format.toUpperCase(Locale.ROOT), FilenameUtils.removeExtension(name)));
    }
    return file;
  }
}
