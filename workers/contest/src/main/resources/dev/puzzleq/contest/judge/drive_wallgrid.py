"""Answers a wallgrid text with the class WallGrid of the file in the first argument."""
import os
import runpy
import sys

words = iter(sys.stdin.read().split())
answers = sys.stdout
sys.stdout = open(os.devnull, "w")  # what the student's code prints is no answer
sys.path[0] = os.path.dirname(sys.argv[1])
names = runpy.run_path(sys.argv.pop(), run_name="wallgrid")
if "WallGrid" not in names:
    sys.exit("there is no class WallGrid")

grid = names["WallGrid"](int(next(words)))
for word in words:
    if word == "remove":
        grid.remove(int(next(words)), int(next(words)))
    else:
        print(grid.count(), file=answers)
answers.flush()
