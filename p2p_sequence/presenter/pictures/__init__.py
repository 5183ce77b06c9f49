"""Builds the model that a viewer is shown at a table. Start at `at_table.picture`.

A hand enters a model in one place, `at_table._own_hand`, and only for the seat that
`whose.seat_of` gives. What is the same for every viewer, such as a move's words or the runs on
the board, is cached, since a model is built for each of them after every move.
"""
