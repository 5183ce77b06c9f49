"""The teams can be told apart by people who cannot tell red from green."""

import math
from itertools import combinations, product

import pytest

from p2p_sequence.console.screen.toolkit.theme import STYLE

# Full severity in the model of Machado, Oliveira and Fernandes (2009), on linear RGB.
SIGHT = {
    "ordinary": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "protanopia": ((0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052)),
    "deuteranopia": ((0.367, 0.861, -0.228), (0.280, 0.673, 0.047), (-0.012, 0.043, 0.969)),
}
TO_XYZ = ((0.4339, 0.3762, 0.1899), (0.2126, 0.7152, 0.0722), (0.0177, 0.1095, 0.8728))
"""Each row is divided by the white point."""
TEAM_PAIRS = list(combinations(range(3), 2))

pytestmark = pytest.mark.parametrize("sight", SIGHT)


def times(matrix, vector):
    return [min(1, max(0, sum(a * b for a, b in zip(row, vector, strict=True)))) for row in matrix]


def seen(style, sight, part="paper"):
    """The CIELAB colour of a style's paper or ink."""
    look = STYLE.get_attrs_for_style_str(f"class:{style}")
    colour = look.color if look.reverse == (part == "paper") else look.bgcolor
    channels = [byte / 255 for byte in bytes.fromhex(colour)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    xyz = times(TO_XYZ, times(SIGHT[sight], linear))
    x, y, z = (t ** (1 / 3) if t > 0.008856 else 7.787 * t + 16 / 116 for t in xyz)
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


def test_teams_differ_in_lightness(sight):
    for kind, (one, other) in product(("chip", "locked"), TEAM_PAIRS):
        assert abs(seen(f"{kind}{one}", sight)[0] - seen(f"{kind}{other}", sight)[0]) >= 12


def test_no_chip_looks_like_another_teams_whether_locked_or_not(sight):
    for first, second, (one, other) in product(("chip", "locked"), ("chip", "locked"), TEAM_PAIRS):
        assert math.dist(seen(f"{first}{one}", sight), seen(f"{second}{other}", sight)) >= 28


def test_no_chip_looks_like_a_free_space(sight):
    free = ("card", "card-shaded", "playable", "lit", "cursor", "corner")
    for kind, team, paper in product(("chip", "locked"), range(3), free):
        assert math.dist(seen(f"{kind}{team}", sight), seen(paper, sight)) >= 20


def test_a_chips_shape_stands_out_from_it(sight):
    for style in (f"{kind}{team}" for kind in ("chip", "locked") for team in range(3)):
        assert abs(seen(style, sight)[0] - seen(style, sight, "ink")[0]) >= 38
