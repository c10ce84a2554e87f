"""Answers a wallgrid text with the class WallGrid of the file in the first argument."""
import __future__
import ast
import os
import sys
import traceback
import types

words = iter(sys.stdin.read().lower().split())
sys.stdin.close()  # a main that reads fails at once
answers = sys.stdout
sys.stdout = open(os.devnull, "w")  # what the student's code prints is no answer
path = sys.argv[0] = sys.argv.pop()
sys.path[0] = os.path.dirname(path)
sys.modules["wallgrid"] = types.ModuleType("wallgrid")
names = vars(sys.modules["wallgrid"])
names["__file__"] = path

# Each top-level statement runs by itself, so a main that fails or exits does not lose the class.
with open(path, encoding="utf-8") as file:
    statements = ast.parse(file.read(), path).body
flags = 0
for statement in statements:
    code = compile(ast.Module([statement], []), path, "exec", flags)
    flags |= code.co_flags & __future__.annotations.compiler_flag
    try:
        exec(code, names)
    except (Exception, SystemExit):
        traceback.print_exc(limit=-1)  # shown only if the test fails
if "WallGrid" not in names:
    sys.exit("there is no class WallGrid")

grid = names["WallGrid"](int(next(words)))
for word in words:
    if word == "remove":
        grid.remove(int(next(words)), int(next(words)))
    else:
        print(grid.count(), file=answers)
answers.flush()
