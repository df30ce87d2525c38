"""Starts a server on loopback, on one core, and loads it from another."""
# SPDX-License-Identifier: GPL-3.0-or-later

import hashlib
import re
import socket
import ssl
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from ccfi.commands import output_of
from ccfi.failure import Failure
from programs import Launch
from together import Job, Sample, on_core

HOST = "127.0.0.1"
PAGE = b"<p>Forty bytes of a page to serve.</p>\n\n" * 25
GET = b"GET /page.html HTTP/1.0\r\n\r\n"


@dataclass
class Server:
    # Writes any files that it needs, and returns its arguments for a port.
    configure: Callable[[Path, int], list[str]]
    load: str
    # Matches the number of requests in what the load prints.
    requests: str
    # A request after which the server closes, and how its answer must end.
    question: bytes
    answer: bytes
    tls: bool = False


def nginx(
    tree: Path, port: int, connections: str = "keepalive_requests 1000000"
) -> list[str]:
    tls = (tree / "key.pem").exists()
    keys = "ssl_certificate certificate.pem; ssl_certificate_key key.pem;"
    (tree / "page.html").write_bytes(PAGE)
    (tree / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\n"
        f"http {{ access_log off; {connections}; server {{ root .;\n"
        f"listen {HOST}:{port} {f'ssl; {keys}' if tls else ';'} }} }}\n"
    )
    return ["-p", ".", "-e", "stderr", "-c", "nginx.conf"]


def nginx_with_handshakes(tree: Path, port: int) -> list[str]:
    return nginx(tree, port, "keepalive_timeout 0; ssl_session_tickets off")


def lighttpd(tree: Path, port: int) -> list[str]:
    (tree / "page.html").write_bytes(PAGE)
    (tree / "lighttpd.conf").write_text(
        f'server.document-root = var.CWD\nserver.bind = "{HOST}"\n'
        f"server.port = {port}\nserver.max-keep-alive-requests = 65535\n"
    )
    return ["-D", "-f", "lighttpd.conf"]


def memcached(_: Path, port: int) -> list[str]:
    return ["-u", "nobody", "-t", "1", "-l", HOST, "-p", str(port)]


def redis(_: Path, port: int) -> list[str]:
    return ["--bind", HOST, "--port", str(port), "--save", ""]


WRK = "wrk -t 1 -c 64 -d 2s --timeout 10s {}://{{host}}:{{port}}/page.html"
WRK_DONE = r"(\d+) requests in"
SERVERS = {
    "nginx": Server(nginx, WRK.format("http"), WRK_DONE, GET, PAGE),
    "nginx-https": Server(nginx, WRK.format("https"), WRK_DONE, GET, PAGE, tls=True),
    "nginx-handshakes": Server(
        nginx_with_handshakes, WRK.format("https"), WRK_DONE, GET, PAGE, tls=True
    ),
    "lighttpd": Server(lighttpd, WRK.format("http"), WRK_DONE, GET, PAGE),
    "memcached": Server(
        memcached,
        "python3 load-memcached.py {host} {port}",
        r"(\d+) requests",
        b"set k 0 0 2\r\n41\r\nincr k 1\r\nget k\r\nquit\r\n",
        b"VALUE k 0 2\r\n42\r\nEND\r\n",
    ),
    "redis": Server(
        redis,
        "redis-benchmark -h {host} -p {port} -P 8 -r 100000 -n 200000 -t set",
        r"(\d+) requests completed",
        b"set k 41\r\nincr k\r\nquit\r\n",
        b":42\r\n+OK\r\n",
    ),
}


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def connect(process: subprocess.Popen[bytes], port: int) -> socket.socket:
    for _ in range(500):
        if process.poll() is not None:
            break
        try:
            return socket.create_connection((HOST, port), timeout=10)
        except ConnectionRefusedError:
            time.sleep(0.02)
    raise Failure("the server is not listening")


def ask(server: Server, connection: socket.socket, tree: Path) -> bytes:
    if server.tls:
        context = ssl.create_default_context(cafile=tree / "certificate.pem")
        connection = context.wrap_socket(connection, server_hostname="localhost")
    with connection:
        connection.sendall(server.question)
        answer = connection.makefile("rb").read()
    if not answer.endswith(server.answer):
        raise Failure(f"the server's answer is wrong: {answer[:200]!r}")
    return answer[-len(server.answer) :]


def cpu_seconds(pid: int) -> float:
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def peak_kib(pid: int) -> int:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0])


@contextmanager
def serving(launch: Launch, name: str) -> Iterator[Job]:
    """Yield a job that loads the server once."""
    server, port, directory = SERVERS[name], free_port(), launch.directory
    log = directory.with_name("server.log")
    with log.open("w") as output:
        arguments = server.configure(directory, port)
        process = launch.start([], arguments, output.fileno(), output.fileno())

    @contextmanager
    def naming_the_server() -> Iterator[None]:
        try:
            yield
        except (Failure, OSError) as error:
            raise Failure(f"{launch.program}: {error}; see {log}") from error

    @naming_the_server()
    def load() -> Sample:
        before = cpu_seconds(process.pid)
        command = server.load.format(host=HOST, port=port).split()
        report = output_of(*on_core(1), "timeout", "120", *command, cwd=directory)
        used = cpu_seconds(process.pid) - before
        done = re.search(server.requests, report)
        if not done or re.search("Non-2xx|Socket errors|ERROR", report):
            raise Failure(f"the load failed: {report[-300:]}")
        answer = hashlib.sha256(ask(server, connect(process, port), directory))
        return Sample(used, int(done[1]), peak_kib(process.pid), answer.hexdigest())

    try:
        with naming_the_server():
            ask(server, connect(process, port), directory)
        yield load
        # So that it writes its counts.
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(30)
    finally:
        process.kill()
        process.wait()
