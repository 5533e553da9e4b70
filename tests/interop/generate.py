"""Generates seeded Aseba programs that use the whole language.

Some contain a mistake, to test that both compilers reject the same programs.
"""

import random

from oracle import NODE

DEFINITIONS = "event ping 0\nevent one 1\nevent three 3\nconst SHARED 5\nconst MINUS -3"
EDGES = [0, 1, -1, 2, 3, 4, 8, 15, 16, 255, 2047, 2048, -2047, -2048, 16384, 32767, -32767, -32768]
ARITHMETIC = ["+", "-", "*", "+", "-", "*", "/", "%", "<<", ">>", "|", "^", "&"]
COMPARISONS = ["==", "!=", "<", "<=", ">", ">="]
# The native functions to call with random arguments. The deque functions are left out, and get a dedicated array: with
# an invalid deque header, Aseba's own versions write out of bounds.
NATIVES = [n for n in NODE["natives"] if n["name"].startswith(("math.", "leds.top", "sound.freq", "sd.write"))]
STRAY_WORDS = ["end", "(", ")", "[", "]", ",", ":", "=", "==", "-", "not", "abs", "1", "do", "then", "var", "else"]


class Generator:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.constants = {"SHARED": 5, "MINUS": -3}
        self.arrays = {}
        self.subs = []
        self.counters = ["i", "j", "k"]

    def chance(self, percent):
        return self.rng.random() * 100 < percent

    def number(self):
        rng = self.rng
        if self.chance(15):
            return rng.choice(list(self.constants))
        value = rng.choice([rng.randint(1, 9), rng.randint(-100, 100), rng.randint(-32768, 32767), rng.choice(EDGES)])
        return rng.choice([str(value)] * 6 + [hex(value & 0xFFFF), bin(value & 0xFFFF)])

    def place(self, size, depth=1):
        """Returns the source of a random variable, array element or slice that has `size` words."""
        name, length = self.rng.choice([item for item in self.arrays.items() if item[1] >= size])
        first = self.rng.randint(0, length - size)
        if length == size and self.chance(90):
            return name
        if size > 1 or self.chance(10):
            return f"{name}[{first}:{first + size - 1}]"
        if depth > 0 and self.chance(40):
            index = self.value(1, depth - 1)
            return f"{name}[{index}]" if self.chance(4) else f"{name}[({index} + k & 255) % {length}]"
        return f"{name}[{first}]"

    def value(self, size, depth=3):
        roll = self.rng.random()
        if depth == 0 or roll < 0.3:
            if self.chance(60):
                return self.place(size, depth)
            return self.number() if size == 1 else f"[{', '.join(self.number() for _ in range(size))}]"
        if roll < 0.4:
            return f"{self.rng.choice(['-', '~', 'abs'])} {self.value(size, depth - 1)}"
        if roll < 0.5:
            return f"({self.value(size, depth - 1)})"
        if roll < 0.6 and size > 1:
            left = self.rng.randint(1, size - 1)
            return f"[({self.value(left, depth - 1)}), ({self.value(size - left, depth - 1)})]"
        operator, right = self.rng.choice(ARITHMETIC), self.value(size, depth - 1)
        if operator in "/%" and self.chance(90):
            right = f"({right} | {[1] * size})"
        return f"{self.value(size, depth - 1)} {operator} {right}"

    def condition(self, depth=2):
        roll = self.rng.random()
        if depth == 0 or roll < 0.55:
            return f"{self.value(1, 2)} {self.rng.choice(COMPARISONS)} {self.value(1, 1)}"
        if roll < 0.7:
            return self.rng.choice(["not {}", "not ({})", "({})"]).format(self.condition(depth - 1))
        return f"{self.condition(depth - 1)} {self.rng.choice(['and', 'or'])} {self.condition(depth - 1)}"

    def size(self):
        return self.rng.choice([1, 1, 1, 1, 2, 3, 4])

    def call(self):
        native, sizes = self.rng.choice(NATIVES), {}
        arguments = []
        for _, size in native["parameters"]:
            size = size if size > 0 else sizes.setdefault(size, self.size())
            arguments.append(self.place(size) if self.chance(70) else self.value(size, 1))
        if native["name"] == "math.sqrt" and self.chance(80):
            arguments[1] = f"({arguments[1]}) & {[32767] * sizes[-1]}"
        return f"call {native['name']}({', '.join(arguments)})"

    def deque(self):
        part, index = self.place(self.rng.randint(1, 2)), self.rng.choice([0, 0, 0, 1, 2, -1])
        calls = [f"push_back(queue, {part})", f"push_front(queue, {part})", f"insert(queue, {part}, {index})"] * 2
        calls += [f"pop_back(queue, {part})", f"pop_front(queue, {part})", f"size(queue, {self.place(1)})"]
        calls += [f"get(queue, {part}, {index})", f"set(queue, {part}, {index})", f"erase(queue, {index}, 1)"]
        return f"call deque.{self.rng.choice(calls)}"

    def loop(self, depth):
        counter, first, step = self.counters[depth], self.rng.randint(-3, 3), self.rng.choice([1, 1, 1, 2, -1, -3])
        body = self.block(depth - 1)
        if self.chance(30):
            return f"{counter} = 0\nwhile {counter} < 3 and ({self.condition(1)}) do\n{body}\n{counter}++\nend"
        spelt = f" step {step}" if step != 1 else ""
        return f"for {counter} in {first}:{first + step * self.rng.randint(0, 3)}{spelt} do\n{body}\nend"

    def choice(self, depth):
        if self.chance(30):
            return f"when {self.condition()} do\n{self.block(depth - 1)}\nend"
        branches = [f"{self.condition()} then\n{self.block(depth - 1)}\n" for _ in range(self.rng.choice([1, 1, 2, 3]))]
        return "if " + "elseif ".join(branches) + (f"else\n{self.block(depth - 1)}\n" * self.chance(40)) + "end"

    def statement(self, depth):
        size = self.size()
        kinds = [
            (30, lambda: f"{self.place(size)} = {self.value(size)}"),
            (10, lambda: f"{self.place(size)} {self.rng.choice(ARITHMETIC)}= {self.value(size, 1)}"),
            (5, lambda: self.place(size) + self.rng.choice(["++", "--"])),
            (15, self.call),
            (5, self.deque),
            (4, lambda: self.rng.choice(["emit ping", f"emit one {self.value(1)}", f"emit three {self.value(3, 1)}"])),
            (5 * bool(self.subs), lambda: f"callsub {self.rng.choice(self.subs)}"),
            (1, lambda: "return"),
            (2, lambda: self.rng.choice(["# end", "#* if\n# *#"])),
            (14 * (depth > 0), lambda: self.choice(depth)),
            (6 * (depth > 0), lambda: self.loop(depth)),
        ]
        return self.rng.choices([make for _, make in kinds], [weight for weight, _ in kinds])[0]()

    def block(self, depth, most=2):
        return "\n".join(self.statement(depth) for _ in range(self.rng.randint(0, most)))

    def program(self):
        lines = []
        for name in ["A", "B"][: self.rng.randint(0, 2)]:
            lines.append(f"const {name} = {self.number()} {self.rng.choice(['% 100', '& 7', '/ 3 + 1', ''])}")
            self.constants[name] = None
        lines += ["var i", "var j", "var k = 1", "var queue[12]"]
        for name, size in [("big", 5), ("x", 1), ("y.z", 1), ("_p", 2), ("été", 3)]:
            numbers = f"[{', '.join(self.number() for _ in range(size))}]"
            value = self.value(size, 1) if self.arrays and self.chance(30) else numbers
            lines.append(f"var {name}[{self.rng.choice([size, size, f'SHARED - {5 - size}', ''])}] = {value}")
            self.arrays[name] = size
        sections = []
        for name in ["first", "second"][: self.rng.randint(0, 2)]:
            sections.append(f"sub {name}\n{self.block(1, 3)}")
            self.subs.append(name)
        for event in self.rng.sample(["prox", "timer0", "ping", "three"], self.rng.randint(0, 2)):
            sections.append(f"onevent {event}\n{self.block(2, 3)}")
        self.rng.shuffle(sections)
        text = "\n".join([*lines, self.block(2, 5), *sections])
        return self.spoilt(text) if self.chance(15) else text

    def spoilt(self, text):
        words = text.split(" ")
        at = self.rng.randrange(len(words))
        words[at : at + self.rng.randint(0, 1)] = self.rng.choice([[], [self.rng.choice(STRAY_WORDS + words)]])
        return " ".join(words)
