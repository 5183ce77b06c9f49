"""The front end for phones, browsers and the shared screen. Start at `server.serve`.

A browser loads the page in `static/`, shows a pass (`access`), and is then a viewer of the evening:
`stream` sends it that viewer's model whenever it changes, and `routes` hands its actions to `act`.
Neither the server nor the page knows a rule of the game. `connections` and `limits` keep strangers
from crowding out the players. Importing aiohttp is slow, so import this package only to serve.
"""
