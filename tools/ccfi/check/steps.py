"""Takes objdump's text of an instruction apart."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re

from ccfi.check.code import Code, Instruction

PREFIX = r"(?:notrack|bnd|addr32|data16|rex\.W)"
PREFIXES = re.compile(rf"(?:(?:{PREFIX}|repz(?= ret)) )+")
ROUTINE = re.compile(r"[<\t]_*ccfi_(\w+)(?:@[\w@]+>|>|-0x4$)")
ADDRESS = re.compile(r"(?:0x)?[0-9a-f]+\b")
LAST_OPERAND = re.compile(r"(?:^|,)%(\w+)$")
OPERAND = re.compile(r"[^,(]*(?:\([^)]*\))?")
READS_ONLY = re.compile(r"cmp[bwlq]?$|test|push|bt[wlq]?$|v?u?comis|v?ptest|nop")
# A jump to one of these stands for a call of the other, and the return after it.
RETURNING_CHECKS = {
    "sysv_return": "sysv_check_return",
    "sysv_return_plain": "sysv_check_plain",
}
WHOLE_REGISTERS = {
    **{
        f"{e}{n}": f"r{n}" for n in "ax bx cx dx si di bp sp".split() for e in ("e", "")
    },
    **{f"{n}{half}": f"r{n}x" for n in "abcd" for half in "lh"},
    **{f"{n}l": f"r{n}" for n in ("si", "di", "bp", "sp")},
    **{f"r{n}{part}": f"r{n}" for n in range(8, 16) for part in "dwb"},
    **{f"{width}mm{n}": f"xmm{n}" for n in range(32) for width in "yz"},
}


def whole_register(name: str) -> str:
    return WHOLE_REGISTERS.get(name, name)


def registers_in(operands: str) -> set[str]:
    return set(map(whole_register, re.findall(r"%(\w+)", operands)))


class Step:
    """An instruction, taken apart."""

    __slots__ = ("instruction", "mnemonic", "operands", "routine")

    def __init__(self, instruction: Instruction) -> None:
        prefixes = PREFIXES.match(instruction.text)
        text = instruction.text[prefixes.end() if prefixes else 0 :]
        self.instruction = instruction
        self.mnemonic, _, self.operands = text.partition(" ")
        self.routine = ""
        if self.mnemonic in ("call", "jmp"):
            name = ROUTINE.search(instruction.relocation or instruction.comment or text)
            self.routine = name[1] if name else ""
        if self.mnemonic == "jmp" and self.routine in RETURNING_CHECKS:
            self.mnemonic, self.routine = "call", RETURNING_CHECKS[self.routine]

    def operand_list(self) -> list[str]:
        return [each for each in OPERAND.findall(self.operands) if each]

    def written_register(self) -> str | None:
        """Return the whole of the last operand, if that is a register and is set."""
        last = LAST_OPERAND.search(self.operands)
        if not last or READS_ONLY.match(self.mnemonic):
            return None
        return whole_register(last[1])

    def stops_p(self) -> bool:
        """Whether it never leads to the next, whatever that is."""
        return self.mnemonic in ("jmp", "ret", "ud2")

    def destination(self) -> int | None:
        """Return where a direct jump leads, unless the linker has yet to say."""
        target = self.mnemonic.startswith("j") and ADDRESS.match(self.operands)
        return (
            int(target[0], 16) if target and not self.instruction.relocation else None
        )


class Steps:
    """Those of CODE, each made when it is first asked for."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self.made: list[Step | None] = [None] * len(code)

    def __len__(self) -> int:
        return len(self.made)

    def __getitem__(self, index: int) -> Step:
        if (step := self.made[index]) is None:
            step = self.made[index] = Step(self.code[index])
        return step


def jump_targets(steps: list[Step]) -> list[int | None]:
    indices = {step.instruction.address: i for i, step in enumerate(steps)}
    return [indices.get(step.destination() or -1) for step in steps]
