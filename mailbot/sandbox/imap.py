"""The IMAP port: TLS, and a thread for each connection."""

import socket
import socketserver
import ssl
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from mailbot.sandbox.loopback import HOST
from mailbot.sandbox.session import Session


class ImapServer(socketserver.ThreadingTCPServer):
    """Listens from the moment it is made until `stop`. Port 0 takes a free one."""

    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 32

    def __init__(self, tls: ssl.SSLContext, open_session: Callable[[ssl.SSLSocket], Session], port: int = 0) -> None:
        super().__init__((HOST, port), socketserver.BaseRequestHandler)
        self.tls, self.open_session, self.port = tls, open_session, self.server_address[1]
        self.connections: set[ssl.SSLSocket] = set()
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()

    def finish_request(self, request: Any, client_address: Any) -> None:
        request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with suppress(OSError), self.tls.wrap_socket(request, server_side=True) as connection:
            self.connections.add(connection)
            try:
                self.open_session(connection).serve()
            finally:
                self.connections.discard(connection)

    def drop_connections(self) -> None:
        for connection in list(self.connections):
            with suppress(OSError):  # below TLS, whose state belongs to the connection's own thread
                socket.socket.shutdown(connection, socket.SHUT_RDWR)

    def stop(self) -> None:
        self.shutdown()
        self.server_close()
        self.drop_connections()
