"""Why the pages for phones cannot be served."""

import errno

from p2p_sequence.presenter.serving import CannotKeepCertificate, CannotServe
from p2p_sequence.presenter.wording.causes import Explanation, wording_of


@wording_of.register
def _cannot_serve(failure: CannotServe) -> Explanation:
    if failure.errno == errno.EADDRINUSE:
        return Explanation(
            f"Another program is using port {failure.port}, so phones cannot be served there.",
            "Give --web another port, or leave the port out.",
        )
    return Explanation(
        f"Phones cannot be served on port {failure.port}: {failure.reason}.",
        "Give --web a port above 1023, and check any address given to --bind.",
    )


@wording_of.register
def _cannot_keep_certificate(failure: CannotKeepCertificate) -> Explanation:
    return Explanation(
        f"The certificate for --https cannot be kept in {failure.path}: {failure.reason}.",
        "Make that folder writable, or choose another with --data-dir.",
    )
