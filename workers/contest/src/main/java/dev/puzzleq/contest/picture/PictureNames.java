package dev.puzzleq.contest.picture;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.FilenameUtils;

/** Which file names an SVG picture may be saved under. */
public final class PictureNames {
  private static final Set<String> OTHER_FORMATS =
      Set.of(
          "png", "apng", "jpg", "jpeg", "gif", "webp", "avif", "heic", "bmp", "tif", "tiff", "ico",
          "pdf", "ps", "eps", "svgz");

  private PictureNames() {}

  /** Why a picture cannot be saved as this file, or empty if it can. */
  public static Optional<String> refusal(Path file) {
    if (Files.isDirectory(file)) {
      return Optional.of(file + " is a directory; give --picture a name like OUT.svg");
    }
    String name = file.toString();
    String format = FilenameUtils.getExtension(name).toLowerCase(Locale.ROOT);
    if (OTHER_FORMATS.contains(format)) {
      return Optional.of(
          "pictures are SVG, not %s; name the file %s.svg"
              .formatted(format.toUpperCase(Locale.ROOT), FilenameUtils.removeExtension(name)));
    }
    return Optional.empty();
  }
}
