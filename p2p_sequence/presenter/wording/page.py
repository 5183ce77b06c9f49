"""The words that the page in a browser needs beside the model: its own controls, and its troubles.

The page fills in each `{name}`.
"""

from p2p_sequence.language import Phrase, phrase_as
from p2p_sequence.presenter.wording.headings import GAMES_WON, LANGUAGE, USUAL_LANGUAGE, WHO_KNOWS

PAGE_WORDS = {
    "title_my_turn": Phrase("Your turn"),
    # Getting in, and staying in.
    "connecting": Phrase("Connecting to the table..."),
    "code_title": Phrase("Join the table"),
    "code_guidance": Phrase("Scan the QR code on the laptop, or type the six digits beside it."),
    "code_label": Phrase("Code"),
    "code_send": Phrase("Come in"),
    "owner_link_stale": Phrase(
        "This link is cut short, or from another evening. Get it from the laptop."
    ),
    "use_as_board": Phrase("Use this screen as the shared board"),
    "cut_off": Phrase("Cut off from the laptop. Your place is kept, and this page keeps trying."),
    "no_answer": Phrase("The connection broke, so that may not have been done. Check the Wi-Fi."),
    "move_lost": Phrase("That move did not reach the laptop. Make it again."),
    "resting": Phrase("This table is open in other tabs. Tap to use this one."),
    "forgets": Phrase("This browser stores nothing, so keep this tab open to keep your seat."),
    "scan": Phrase("Scan to sit down"),
    "or_type": Phrase("No camera? Open"),
    "with_code": Phrase("and type the code"),
    "qr": Phrase("The QR code for sitting down at this table"),
    # The page's own controls.
    "menu": Phrase("Menu"),
    "close": Phrase("Close"),
    "chat": Phrase("Chat and news"),
    "chat_unread": Phrase("Chat and news, with new messages"),
    "history": Phrase("Everything so far"),
    "players": Phrase("Players"),
    "invite": Phrase("Invite someone"),
    "find_a_seat": Phrase("Take a seat"),
    "find_my_seat": Phrase("Take a seat that is in use"),
    "help": Phrase("Help"),
    "language": LANGUAGE,
    "usual_language": USUAL_LANGUAGE,
    "who_knows": WHO_KNOWS,
    "games_won": GAMES_WON,
    "seat_actions": Phrase("More for {name}"),
    "empty_seat": Phrase("Free seat"),
    "watchers": Phrase("Watching: {names}"),
    "alerts_off": Phrase("Turn the sound and buzz off"),
    "alerts_on": Phrase("Turn the sound and buzz on"),
    "sound_off": Phrase("Turn the sound off"),
    "sound_on": Phrase("Turn the sound on"),
    "tap_for_sound": Phrase("Tap anywhere, and your turn will make a sound again."),
    "peek": Phrase("Show the cards under the chips"),
    "hint": Phrase("Hint"),
    "pick_card": Phrase("Pick a card"),
    "pick_space": Phrase("Pick a space"),
    "not_my_turn": Phrase("Not your turn yet"),
    "new": phrase_as("on a card", "new"),
    "piles": Phrase("Pile {pile} · Discards {discards}"),
    "score": Phrase("{team}: {score} of {target}"),
    "seconds": Phrase("{seconds} s"),
    "shuffling": Phrase("Shuffling"),
    "costliest": Phrase("The costliest moves"),
    "replay_position": phrase_as("position in a replay", "Move"),
    "replay_back": Phrase("One move back"),
    "replay_on": Phrase("One move on"),
    "replay_turning_back": Phrase("The turning point before"),
    "replay_turning_on": Phrase("The next turning point"),
    # For a screen reader.
    "board": Phrase("Board. The arrow keys move about it."),
    "card": phrase_as("a card's spoken name", "{rank} of {suit}"),
    "card_new": Phrase("{card}, just drawn"),
    "face_down": Phrase("A card face down"),
    "space": Phrase("{space}, {card}"),
    "space_held": Phrase("{space}, {card}, which you hold"),
    "space_corner": Phrase("{space}, a corner"),
    "space_chip": Phrase("{space}, a {team} chip on the {card}"),
    "space_locked": Phrase("{space}, a locked {team} chip on the {card}"),
    "space_lit": Phrase("{description}. The chosen card plays here."),
    "space_last": Phrase("{description}. The last move was here."),
    "rank_J": phrase_as("a card's spoken name", "jack"),
    "rank_Q": phrase_as("a card's spoken name", "queen"),
    "rank_K": phrase_as("a card's spoken name", "king"),
    "rank_A": phrase_as("a card's spoken name", "ace"),
    "suit_S": phrase_as("a card's spoken name", "spades"),
    "suit_H": phrase_as("a card's spoken name", "hearts"),
    "suit_D": phrase_as("a card's spoken name", "diamonds"),
    "suit_C": phrase_as("a card's spoken name", "clubs"),
}

REFUSALS = {
    "code": Phrase("That is not the code. Look at the laptop's screen again."),
    "other_code": Phrase("That is the code for computers. Type the six digits beside the QR code."),
    "guesses": Phrase(
        "There have been too many wrong codes. Wait half a minute, or scan the QR code."
    ),
    "pass": Phrase("This page is not from this table. Scan the QR code again."),
    "host": Phrase("Open this page by the address on the laptop's screen, not by a name."),
    "origin": Phrase("Another site cannot act at this table."),
    "rate": Phrase("This device is sending too much. Wait a moment, and try again."),
    "too_long": Phrase("That is too long to send. Shorten it."),
    "malformed": Phrase("The laptop could not read that. Reload the page."),
    "unknown": Phrase("There is no such page. Use the address on the laptop's screen."),
}
"""Why the server turns a request down."""
