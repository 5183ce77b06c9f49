"""The flow of an evening, what each viewer sees of it, and every sentence that a player reads.

Start at `evening.Evening`. It runs from a command's `opening` through the menu, the search for a
table, the lobby, the game and the closing screen, and round again. A front end attaches a `Viewer`,
draws that viewer's `model.Model`, and sends back one of the `actions.Action`s that the model lists.
It decides nothing: an action that is not listed is refused, whoever sends it. A front end that
prints lines streams `news.News` instead of drawing.

Inside, `flow` shows one `Scene` after another: `menu`, `form`, `questions`, `replay`, and
`table_scene`. At a table, `sitting` knows which viewer is who, `allowed/` offers each the commands
that the session would allow, and `pictures/` builds what they see. The `feed` keeps the session's
events and the presenter's own `facts`, and `wording/news` words one whenever a viewer reads it.
`parser` reads moves as people type them. To add a feature, give it an entry in `allowed/` with its
words in `wording/labels`, and a case in `wording/news` if it is news: every front end then has it.
"""
