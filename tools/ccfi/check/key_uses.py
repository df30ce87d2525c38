"""Finds the instructions that touch or save the key of abi=pinned."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re
from collections.abc import Iterator

from ccfi.check.code import Code, Instruction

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

SUSPECTS = (
    KEY_REGISTER,
    re.compile(rf"\n(?:{WHOLESALE.pattern}|{MASKED.pattern}|nopl +0x49464343)"),
)


def leaves_key_out_p(code: Code, index: int) -> bool:
    """Whether the XSAVE at INDEX finds a constant mask in eax that does."""
    for earlier in reversed(range(index)):
        text = code[earlier].text
        if setting := SETS_MASK.fullmatch(text):
            return not int(setting[1], 16) & SSE_COMPONENT
        if not KEEPS_MASK.match(text):
            break
    return False


def key_uses(code: Code) -> Iterator[Instruction]:
    """Leave out whole encryptions, and the runtime's marked code."""
    rounds: list[Instruction] = []
    marked = False
    suspects = code.search(*SUSPECTS)
    for index in sorted(suspects):
        instruction = code[index]
        text = VEX_FORM.sub(r"\1", instruction.text)
        if text != MAC[len(rounds)] or index - 1 not in suspects:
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
            or (MASKED.match(text) and not leaves_key_out_p(code, index))
        ):
            yield instruction
    yield from rounds
