"""Loads memcached for a second: one set to nine gets, in pipelined batches.

memcaslap works harder than the server does, and would be the bottleneck.
"""
# SPDX-License-Identifier: GPL-3.0-or-later

import socket
import sys
import time

CONNECTIONS = 16
BATCH = 40
VALUE = b"x" * 64
# The command "mn" does nothing but mark the end of a batch.
LAST_ANSWER = b"MN\r\n"


def batch(number: int) -> bytes:
    commands = []
    for index in range(BATCH):
        key = b"key-%d-%d" % (number, index // 10)
        if index % 10:
            commands.append(b"get %s\r\n" % key)
        else:
            commands.append(b"set %s 0 0 %d\r\n%s\r\n" % (key, len(VALUE), VALUE))
    return b"".join(commands) + b"mn\r\n"


def await_answers(connection: socket.socket) -> None:
    answers = b""
    while not answers.endswith(LAST_ANSWER):
        more = connection.recv(1 << 16)
        if not more:
            sys.exit("the server has closed a connection")
        answers += more
    if answers.count(VALUE) != BATCH - BATCH // 10:
        sys.exit(f"the server has lost a value: {answers[:200]!r}")


def main() -> None:
    address = sys.argv[1], int(sys.argv[2])
    connections = [socket.create_connection(address) for _ in range(CONNECTIONS)]
    batches = [batch(number) for number in range(1000)]
    for connection, commands in zip(connections, batches):
        connection.sendall(commands)
    done, start = 0, time.monotonic()
    while time.monotonic() - start < 1:
        for connection in connections:
            await_answers(connection)
            done += 1
            connection.sendall(batches[done % len(batches)])
    print(f"{done * BATCH} requests")


main()
