import java.util.Scanner;

public class Dice {
  public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    for (int routes = in.nextInt(); routes > 0; routes--) {
      long[] place = {0, 0};
      int[] next = {3, 2};
      int top = 1;
      int sign = 1;
      int count = 0;
      for (char c : in.next().toCharArray()) {
        if (c == '+') {
          sign = 1;
        } else if (c == '-') {
          sign = -1;
        } else if (Character.isDigit(c)) {
          count = count * 10 + c - '0';
        } else if (c != '.') {
          int rolls = Math.max(count, 1);
          place[c - 'X'] += sign * rolls;
          for (int i = rolls % 4; i > 0; i--) {
            int old = top;
            top = sign > 0 ? next[c - 'X'] : 7 - next[c - 'X'];
            next[c - 'X'] = sign > 0 ? 7 - old : old;
          }
          count = 0;
        }
      }
      System.out.println("position (" + place[0] + "," + place[1] + "), " + top + " dots");
    }
  }
}
