import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.StringTokenizer;

/** Answers a wallgrid text with the class in the first argument, which need not be public. */
final class DriveWallGrid {
  private DriveWallGrid() {}

  public static void main(String[] args) throws Throwable {
    var words = new StringTokenizer(new String(System.in.readAllBytes(), StandardCharsets.UTF_8));
    PrintStream out = System.out;
    // What the student's code prints is no answer.
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));

    Class<?> type = Class.forName(args[0]);
    Constructor<?> create = type.getDeclaredConstructor(int.class);
    Method remove = type.getDeclaredMethod("remove", int.class, int.class);
    Method count = type.getDeclaredMethod("count");
    AccessibleObject.setAccessible(new AccessibleObject[] {create, remove, count}, true);

    var answers = new StringBuilder();
    try {
      Object grid = create.newInstance(number(words));
      while (words.hasMoreTokens()) {
        if (words.nextToken().equalsIgnoreCase("remove")) {
          remove.invoke(grid, number(words), number(words));
        } else {
          answers.append(count.invoke(grid)).append('\n');
        }
      }
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
    out.print(answers);
    out.flush();
  }

  private static int number(StringTokenizer words) {
    return Integer.parseInt(words.nextToken());
  }
}
