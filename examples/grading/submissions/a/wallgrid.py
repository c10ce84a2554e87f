class WallGrid:
    def __init__(self, n):
        self.parent = {}
        self.rooms = 0

    def find(self, cell):
        while self.parent[cell] != cell:
            self.parent[cell] = self.parent[self.parent[cell]]
            cell = self.parent[cell]
        return cell

    def remove(self, x, y):
        if (x, y) in self.parent:
            return
        self.parent[x, y] = (x, y)
        self.rooms += 1
        for near in (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1):
            if near in self.parent and self.find(near) != self.find((x, y)):
                self.parent[self.find((x, y))] = self.find(near)
                self.rooms -= 1

    def count(self):
        return self.rooms


if __name__ == "__main__":
    grid = WallGrid(6)
    grid.remove(2, 3)
    print(grid.count())
