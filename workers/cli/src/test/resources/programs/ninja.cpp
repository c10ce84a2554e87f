#include <cstdio>
#include <cstring>

// Left, back, right, front, and then a wait.
static const int DOWN[] = {0, 1, 0, -1, 0}, ACROSS[] = {-1, 0, 1, 0, 0};
static bool seen[4][501][501], reached[8][501][501];
static struct State { short row, column, step; } queue[8 * 501 * 501];

static bool crosses(int end) {
  int size = 0;
  for (short column = 1; column < end; column += 2) queue[size++] = {0, column, 0};
  for (int i = 0; i < size; i++) {
    auto [row, column, step] = queue[i];
    if (seen[step / 2][row][column]) continue;
    for (int move = 0; move < 5; move++) {
      short r = row + DOWN[move], c = column + ACROSS[move], next = (step + 1) % 8;
      if (r < 0 || c < 1 || c >= end || (r % 2 == 0 && c % 2 == 0)) continue;
      if (seen[step / 2][r][c] || reached[next][r][c]) continue;
      if (r == end) return true;
      reached[next][r][c] = true;
      queue[size++] = {r, c, next};
    }
  }
  return false;
}

int main() {
  int halls, n, guards, row, column;
  char letter[2];
  if (scanf("%d", &halls) != 1) return 1;
  while (halls-- && scanf("%d %d", &n, &guards) == 2) {
    memset(seen, 0, sizeof seen);
    memset(reached, 0, sizeof reached);
    while (guards-- && scanf("%d %d %1s", &row, &column, letter) == 3) {
      for (int turn = 0; turn < 4; turn++) {
        int way = (strcspn("LBRF", letter) + turn) % 4;
        for (int r = row, c = column; r % (2 * n) && c % (2 * n); r += DOWN[way], c += ACROSS[way])
          seen[turn][r][c] = true;
      }
    }
    puts(crosses(2 * n) ? "succeeds" : "fails");
  }
}
