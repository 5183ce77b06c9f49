"""Links between computers, and the ways of finding one.

An `Endpoint` is this computer's presence: a key, a `listener` and an announcement by `mdns`. The
`handshake` turns a socket into a `Link`, which is TLS to one key and carries whole messages. The
`mesh` keeps a link to each other computer, and dials again whenever one breaks. To find a table,
the `finder` knocks wherever one might be and lists those that answer. `adapters`
ranks this computer's addresses for all of these, and the `doctor` says why they fail. Nothing here
reads the saved games or knows the state of one: settings come as arguments. Start at `handshake`.

A computer that holds an `invitation` can also wait at a `relay`, and call others there. `transit`
speaks to the relay, and `sealed` makes a link of the stream that it gives.
"""
