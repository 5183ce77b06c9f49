"""Coming back to a game from a journal that may be an old copy.

A journal cannot show that it is the latest, and a second move on one parent is a proof of cheating.
So a computer that resumes asks the others what they hold of its own, and its `resumption` keeps it
from writing until they have answered and it has taken that back. `inquiries` is every computer's
part: it relays the questions, gives `accounts`, and knows who owes one. Start with `resumption.py`.
"""
