"""A wallgrid class that is right, but fills every room anew for each count."""


class WallGrid:
    def __init__(self, n):
        self.floor = set()

    def remove(self, x, y):
        self.floor.add((x, y))

    def count(self):
        left, rooms = set(self.floor), 0
        while left:
            rooms += 1
            stack = [left.pop()]
            while stack:
                x, y = stack.pop()
                for near in (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1):
                    if near in left:
                        left.remove(near)
                        stack.append(near)
        return rooms
