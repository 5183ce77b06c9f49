"""The front end for phones, browsers and the shared screen. Start at `server.serve`.

A browser loads the page in `static/` and opens an encrypted `channel`. Inside it, the page shows a
pass (`access`) and is then a viewer of the evening: its `visit` sends it `updates` of that viewer's
model, and hands its actions to `act`. `routes` carries the channel's bytes over HTTP.
Neither the server nor the page knows a rule of the game. `connections` and `limits` keep strangers
from crowding out the players. Importing aiohttp is slow, so import this package only to serve.
"""
