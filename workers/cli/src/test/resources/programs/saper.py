import sys


def near(row, column):
    print("odkryj", row, column, flush=True)
    return sys.stdin.readline().strip() == "1"


if near(1, 1):
    bomb = "2 2" if near(3, 3) else "2 1" if near(3, 2) else "1 2"
elif near(2, 1):
    bomb = "3 2" if near(2, 3) else "3 1"
elif near(3, 2):
    bomb = "2 3" if near(1, 2) else "3 3"
else:
    bomb = "1 3"
print("bomba", bomb)
