"""A relay on loopback, through which a real server introduces itself as another."""

import socket
import struct
import threading
from contextlib import contextmanager, suppress

import sqlalchemy as sa


@contextmanager
def relayed(url, rewrite, lacks="", **query):
    """Gives the relay's URL, and all that clients have sent. `rewrite` yields what they receive.

    A word that the server `lacks` is misspelt on its way there, so that the refusal is real.
    """
    url, sent, threads = sa.make_url(url), bytearray(), []

    def overheard(source):
        while data := source.read1():
            sent.extend(data)
            yield data.replace(lacks.encode(), lacks.encode()[::-1])

    def pump(source, sink, change):
        with suppress(OSError), source.makefile("rb") as stream:
            for data in change(stream):
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def relay(client):
        with client, socket.create_connection((url.host, url.port)) as server:
            for each in client, server:
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            answers = threading.Thread(target=pump, args=(server, client, rewrite), daemon=True)
            answers.start()
            pump(client, server, overheard)
            answers.join()

    def serve():
        with suppress(OSError):
            while True:
                threads.append(
                    threading.Thread(target=relay, args=listener.accept()[:1], daemon=True)
                )
                threads[-1].start()

    with socket.create_server((url.host, 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        own = url.set(port=listener.getsockname()[1]).update_query_dict(query)
        try:
            yield own.render_as_string(hide_password=False), sent
        finally:
            listener.shutdown(socket.SHUT_RDWR)


def postgresql_as(url, product="PostgreSQL", options="", lacks="", **parameters):
    """It reports these parameters, and version() names the `product`, cut to the same length."""

    def message(kind, body):
        return kind + struct.pack("!I", len(body) + 4) + body

    def rewrite(server):
        claims = [message(b"S", f"{k}\0{v}\0".encode()) for k, v in parameters.items()]
        while header := server.read(5):
            kind, length = struct.unpack("!cI", header)
            body = server.read(length - 4)
            if kind == b"Z":  # ready for a query, so the server has made its own claims
                yield from claims
                claims = []
            yield message(kind, body.replace(b"PostgreSQL", product[:10].encode()))

    return relayed(url, rewrite, lacks, sslmode="disable", gssencmode="disable", options=options)


def mysql_as(url, version):
    def rewrite(server):
        greeting = server.read(int.from_bytes(server.read(4)[:3], "little"))
        greeting = greeting[:1] + version.encode() + greeting[greeting.index(0) :]
        yield len(greeting).to_bytes(4, "little") + greeting
        while data := server.read1():
            yield data

    return relayed(url, rewrite)
