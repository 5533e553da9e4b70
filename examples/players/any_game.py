"""A random player for any game: morpion arena "exec:python3 examples/players/any_game.py" random"""

import json
import random
import sys

for line in sys.stdin:
    question = json.loads(line)
    move = random.Random(question["seed"]).choice(question["legal"])
    print(json.dumps({"move": move}), flush=True)
