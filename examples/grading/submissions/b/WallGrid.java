/** Has one flaw: it counts a cell again when that is removed twice. */
public class WallGrid {
  private final int n;
  private final int[] parent;
  private int rooms;

  public WallGrid(int n) {
    this.n = n;
    parent = new int[n * n];
  }

  public void remove(int x, int y) {
    int cell = (y - 1) * n + x - 1;
    parent[cell] = cell;
    rooms++;
    for (int near : new int[] {cell - 1, cell + 1, cell - n, cell + n}) {
      if (parent[near] != 0 && find(near) != find(cell)) {
        parent[find(cell)] = find(near);
        rooms--;
      }
    }
  }

  public int count() {
    return rooms;
  }

  private int find(int cell) {
    return parent[cell] == cell ? cell : (parent[cell] = find(parent[cell]));
  }
}
