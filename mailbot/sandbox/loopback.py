"""What any server on this machine needs: a port, and a certificate that a client can be told to trust."""

import socket
import ssl
from pathlib import Path

import trustme

HOST = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


class Certificate:
    """Issued by a throwaway authority, and written to `folder`."""

    def __init__(self, folder: Path) -> None:
        self.ca_file, self.key_and_chain_file = folder / "authority.pem", folder / "loopback.pem"
        authority = trustme.CA()
        self.ca_file.write_bytes(authority.cert_pem.bytes())
        self.key_and_chain_file.write_bytes(
            authority.issue_cert(HOST, "localhost").private_key_and_cert_chain_pem.bytes()
        )
        self.server_context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.server_context.load_cert_chain(self.key_and_chain_file)
