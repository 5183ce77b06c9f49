"""Computer players: a view goes in and a move comes out.

`levels` is the way in. Every level judges a `position` by one `model` of the odds, and `appraisal`
ranks the moves by it. `hard` then plays the closest forward, in a `search` over sampled `deals`.
`reasons` says what a move is for, and `odds` and `review` serve the replay. Start with `levels.py`.
"""
