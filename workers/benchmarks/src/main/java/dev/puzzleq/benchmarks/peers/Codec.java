package dev.puzzleq.benchmarks.peers;

/** How a peer gets from a request's bytes to its reply's. */
interface Codec {
  /** What a wallgrid command can do. Those that return a number return the rooms. */
  interface Grids {
    void create(String name, int n);

    int remove(String name, int x, int y);

    int count(String name);
  }

  byte[] diagonals(byte[] request);

  byte[] wallgrid(String name, byte[] request, Grids grids);
}
