"""A page for each stage of an evening, and one for inviting phones.

`stage.StagePage` is what they have in common: chat, the Esc menu and the key bar. `table` is the
page on which the game is played.
"""
