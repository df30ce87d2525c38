"""Writes 16 frames of 352x288 YUV 4:2:0: a texture whose bands drift apart."""
# SPDX-License-Identifier: GPL-3.0-or-later

import math
import random
import sys

WIDTH, HEIGHT, FRAMES, BAND = 352, 288, 16, 48


def texture(x: float, y: float) -> int:
    return int(
        128 + 60 * math.sin(x / 9 + math.cos(y / 7)) + 40 * math.cos(x * y / 900)
    )


def plane(frame: int, scale: int, noise: random.Random) -> bytes:
    return bytes(
        texture(x + frame * (y // BAND - 2.5), y + frame) + noise.getrandbits(3)
        for y in range(0, HEIGHT, scale)
        for x in range(0, WIDTH, scale)
    )


def main() -> None:
    noise = random.Random(1)
    for frame in range(FRAMES):
        for scale in (1, 2, 2):
            sys.stdout.buffer.write(plane(frame, scale, noise))


main()
