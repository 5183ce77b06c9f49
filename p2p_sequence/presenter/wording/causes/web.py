"""Why the pages for phones cannot be served."""

import errno

from p2p_sequence.language import tr
from p2p_sequence.presenter.serving import CannotKeepCertificate, CannotServe
from p2p_sequence.presenter.wording.causes import Explanation, wording_of


@wording_of.register
def _cannot_serve(failure: CannotServe) -> Explanation:
    if failure.errno == errno.EADDRINUSE:
        return Explanation(
            tr(
                "Another program is using port {port}, so phones cannot be served there.",
                port=failure.port,
            ),
            tr("Give --web another port, or leave the port out."),
        )
    return Explanation(
        tr(
            "Phones cannot be served on port {port}: {reason}.",
            port=failure.port,
            reason=failure.reason,
        ),
        tr("Give --web a port above 1023, and check any address given to --bind."),
    )


@wording_of.register
def _cannot_keep_certificate(failure: CannotKeepCertificate) -> Explanation:
    return Explanation(
        tr(
            "The certificate for --https cannot be kept in {path}: {reason}.",
            path=failure.path,
            reason=failure.reason,
        ),
        tr("Make that folder writable, or choose another with --data-dir."),
    )
