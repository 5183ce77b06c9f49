"""The full-screen console.

Start at `app.show`. It attaches to an `Evening` as the owner, and keeps up the page in `pages` that
suits the model's stage. A page paints the model and turns keys and clicks into actions, through
`controls.Controls`. Any action that it has no key for is in the Esc `menu`. All that the console
keeps for itself is where the player is aiming (`picker`, `move_entry`) and what they are typing.
`board`, `cards`, `panel` and `layout` draw the table, and `toolkit` knows nothing of the game.
"""
