"""Every colour and every mark.

Cards and chips bring their own background, and other text keeps the terminal's or a middle tone,
so one theme serves light and dark terminals. Whatever a colour says is also said by a mark, or by
bold, underline or reverse, all of which survive NO_COLOR. Each of the presenter's tones is a style.
"""

import unicodedata

from prompt_toolkit.styles import Style

from p2p_sequence.presenter.wording.phrases import SUIT_GLYPHS

SHAPES = "●▲■"
"""By team."""

_FELT = "#005f5f"
_CHIPS = (("#0087ff", "#ffffff"), ("#5fd75f", "#000000"), ("#af0000", "#ffffff"))
"""Each team's colour and its ink. Green is light, Blue is middling and Red is dark, so that they
differ for somebody who cannot tell red from green."""
_LOCKED = (("#005fff", "#ffff5f"), ("#00af5f", "#000000"), ("#870000", "#ffd700"))

STYLE = Style.from_dict(
    {
        "plain": "",
        "strong": "bold",
        "faint": "#808080",
        "mine": "underline",
        "good": "#00875f bold",
        "warning": "#d75f00 bold",
        "key": "#0087af bold",
        "bar": f"reverse {_FELT} bg:#ffffff",
        "alert": "reverse bold #af0000 bg:#ffffff",
        "my_turn": "reverse bold #ffd700 bg:#000000",
        "win": "reverse bold #ffd700 bg:#000000",
        "qr": "reverse #ffffff bg:#000000",
        "qr-dark": "bg:#000000",
        "card-back": "#5fafaf bg:#005f5f",
        "selected": "reverse bold #005f87 bg:#ffffff",
        "card": "#000000 bg:#ffffff",
        "card-shaded": "#000000 bg:#e4e4e4",
        "dead": "#585858 bg:#bcbcbc",
        "corner": "#875f00 bg:#d7d7af bold",
        "playable": "#000000 bg:#ffffaf bold underline",
        "lit": "#000000 bg:#ffd700 bold",
        "cursor": "#000000 bg:#5fffff bold noreverse",
        "winning": "#000000 bg:#ffd700 bold noreverse",
        "red-suit": "#d70000",
        "pale": "#8a8a8a nobold nounderline",
        "unlined": "nounderline",
        "edge": f"{_FELT} nobold",
        "gap": f"{_FELT} bg:{_FELT}",
        **{f"chip{n}": f"reverse {tone} bg:{ink}" for n, (tone, ink) in enumerate(_CHIPS)},
        **{f"locked{n}": f"reverse bold {tone} bg:{ink}" for n, (tone, ink) in enumerate(_LOCKED)},
        **{f"chip{n}-edge": f"{_FELT} bg:{tone}" for n, (tone, _) in enumerate(_CHIPS)},
        **{f"locked{n}-edge": f"{_FELT} bg:{tone}" for n, (tone, _) in enumerate(_LOCKED)},
        **{f"team{n}": tone for n, tone in enumerate(("#0087ff", "#00d75f", "#d70000"))},
    }
)

_ASCII = str.maketrans(
    {
        **{glyph: letter for letter, glyph in SUIT_GLYPHS.items()},
        **dict(zip(SHAPES, "OX#", strict=True)),
        **dict.fromkeys("╭╮╰╯╔╗╚╝", "+"),
        **dict(zip("øØæÆ¿¡", ("o", "O", "ae", "AE", "", ""), strict=True)),
        **dict.fromkeys("«»“”", '"'),
        **dict.fromkeys("–—", "-"),
        **dict.fromkeys("│║", "|"),
        **dict.fromkeys("▸→", ">"),
        **dict.fromkeys("◂←", "<"),
        **dict(zip("─═▂★·…↑↓×█░▒", "-=_*.~^vx#.:", strict=True)),
    }
)


def in_ascii(text: str) -> str:
    """Marks become their stand-ins, letters lose their accents, and the rest is a `?`."""
    letters = unicodedata.normalize("NFKD", text.translate(_ASCII))
    return "".join(c if c.isascii() else "?" for c in letters if not unicodedata.combining(c))
