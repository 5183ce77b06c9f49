"""My presence on the network: a key, a port and an announcement."""

from collections.abc import Sequence

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.network.adapters import own_addresses
from p2p_sequence.network.credentials import Credentials
from p2p_sequence.network.listener import Listener
from p2p_sequence.network.mdns import Mdns
from p2p_sequence.session.options import Options


class Endpoint:
    def __init__(self, options: Options, key: SigningKey, ports: Sequence[int]) -> None:
        """`ports` are tried before any free one, unless the user has named a port.

        Port 0 names none: the others can only call me back on the port that they know.
        """
        self.bind = options.bind
        self.credentials = Credentials(key, options.data_dir)
        wanted = [options.port] if options.port else [*ports, 0]
        self.listener = Listener(self.credentials, options.bind, wanted)
        self.mdns = Mdns(options.bind) if options.discovery else None

    @property
    def addresses(self) -> tuple[str, ...]:
        return tuple(host for host in own_addresses(self.bind) if len(host) <= 45)

    async def close(self) -> None:
        await self.listener.close()
        if self.mdns:
            await self.mdns.close()
