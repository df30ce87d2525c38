"""Finds the instructions that touch or save the key of abi=pinned."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re
from collections.abc import Iterable, Iterator

from ccfi.check.disassembly import Instruction

KEY_REGISTER = re.compile(r"%[xyz]mm(?:[5-9]|1[0-5])\b")
WHOLESALE = re.compile(r"vzeroall|fx(?:save|rstor)|aes(?:en|de)cwide|encodekey")
MASKED = re.compile(r"x(?:save|rstor)")
SETS_MASK = re.compile(r"mov \$0x([0-9a-f]+),%eax")
KEEPS_MASK = re.compile(r"(?:mov|xor)\w* (?!.*%(?:[er]?ax|a[lh])$)")
SSE_COMPONENT = 1 << 1

MAC = (
    "pxor %xmm5,%xmm4",
    *(f"aesenc %xmm{number},%xmm4" for number in range(6, 15)),
    "aesenclast %xmm15,%xmm4",
)

# What the assembler makes of those under -msse2avx.
VEX_FORM = re.compile(r"^v((?:pxor|aesenc\w*) %xmm\d+,%xmm4),%xmm4$")

# libccfi/pinned/key.h puts these around the code that makes and moves the key.
KEY_CODE_BEGIN = "nopl 0x49464343(%rax)"
KEY_CODE_END = "nopl 0x49464343(%rcx)"


def key_uses(instructions: Iterable[Instruction]) -> Iterator[Instruction]:
    """Leave out whole encryptions, and the runtime's marked code."""
    rounds: list[Instruction] = []
    marked = False
    mask: int | None = None  # What XSAVE would find in eax.
    for instruction in instructions:
        text = VEX_FORM.sub(r"\1", instruction.text)
        if text != MAC[len(rounds)]:
            yield from rounds
            rounds = []

        if text in (KEY_CODE_BEGIN, KEY_CODE_END):
            marked = text == KEY_CODE_BEGIN
        elif marked:
            pass
        elif text == MAC[len(rounds)]:
            rounds = [*rounds, instruction] if text != MAC[-1] else []
        elif (
            KEY_REGISTER.search(text)
            or WHOLESALE.match(text)
            or (MASKED.match(text) and (mask is None or mask & SSE_COMPONENT))
        ):
            yield instruction

        if setting := SETS_MASK.fullmatch(text):
            mask = int(setting[1], 16)
        elif mask is not None and not KEEPS_MASK.match(text):
            mask = None
    yield from rounds
