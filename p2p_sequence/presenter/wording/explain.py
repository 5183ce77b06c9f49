"""The one way from a failure to its sentences."""

from importlib import import_module
from pkgutil import iter_modules

from p2p_sequence.errors import Failure
from p2p_sequence.presenter.wording import causes
from p2p_sequence.presenter.wording.causes import Explanation, wording_of


def explain(failure: Failure) -> Explanation:
    # Loaded only when something has failed, so that they cost a good run nothing.
    for module in iter_modules(causes.__path__):
        import_module(f"{causes.__name__}.{module.name}")
    return wording_of(failure)
