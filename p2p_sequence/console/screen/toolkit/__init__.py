"""The parts that pages are made of.

The `shell` is the one prompt_toolkit application. For every frame it hands a page a fresh `canvas`,
on which the page writes styled text and marks what a click does. Keys reach the page through
`keyboard`. `widgets` and `dialogs` are what several pages share, and `theme` holds every colour.
"""
