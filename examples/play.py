"""Plays the crosses for one game, over Morpion's WebSocket. It needs `pip install websockets`.

morpion play --sim --square negamax --web
python3 examples/play.py [THE LINK THAT MORPION PRINTED]
"""

import json
import sys
from urllib.parse import urlsplit

from websockets.sync.client import connect

FAVOURITES = [22, 11, 31, 13, 33, 21, 12, 32, 23]

page = urlsplit(sys.argv[1] if sys.argv[1:] else "http://127.0.0.1:8642/")
with connect(f"ws://{page.netloc}/ws?{page.query}", proxy=None) as socket:
    answered = None
    for text in socket:
        message = json.loads(text)
        if message["type"] == "error":
            sys.exit(message["text"])
        if message["type"] != "state" or not (match := message["match"]):
            continue
        taken = [move["xy"] for move in match["moves"]]
        if match["result"] and answered is not None:
            print("Moves:", *taken, "Result:", match["result"])
            break
        # The host sends several state messages for one position, so `answered` prevents a second reply to it.
        if match["awaits_game"] and answered is None:
            socket.send(json.dumps({"action": "begin"}))
        elif match["awaits_move"] and match["turn"] == "cross" and taken != answered:
            answered = taken
            xy = next(xy for xy in FAVOURITES if xy not in taken)
            socket.send(json.dumps({"action": "play", "mark": "cross", "xy": xy}))
