package dev.puzzleq.contest.picture;

import dev.puzzleq.handlers.text.Scene;

/** Chooses the picture for a scene. */
public final class Pictures {
  private Pictures() {}

  public static String svg(Scene scene) {
    if (scene instanceof Scene.Roll roll) {
      return DicePicture.of(roll.route(), roll.landing());
    }
    if (scene instanceof Scene.GuardedHall guarded) {
      return HallPicture.of(guarded.hall(), guarded.crossing());
    }
    return GridPicture.of(((Scene.Grid) scene).rows());
  }
}
