"""Names the targets of calls.  objdump can do so only with symbols, and only for
the PLTs of some linkers."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re
from pathlib import Path

from ccfi.check.code import Code, Instruction, runs_of
from ccfi.check.elf import Elf, mapped
from ccfi.commands import MANY_LINES, lines_of

PLT_SECTION = re.compile(r"\.i?plt(?:\.\w+)?")
IMPORT = re.compile(r"\n(\w++) R_X86_64_(?:GLOB_DAT|JUMP_SLOT) +([^@\s]+)")
RELATIVE = re.compile(r"\n(\w++) R_X86_64_RELATIVE +\*ABS\*\+0x(\w+)")
DIRECT = re.compile(r"((?:\w+ )?(?:call|j\w+)) (?:0x)?([0-9a-f]+)\b")
THROUGH_SLOT = re.compile(r"(?:\w+ )?(?:call|jmp) \*\S+\(%rip\)")
MAY_BE_DIRECT = re.compile(
    r"\n(?:call|j\w+|(?:bnd|notrack|addr32|data16|[c-gs]s|re\w+) +(?:\w+ +)?(?:call|j\w+))"
    r" +(?:0x)?([0-9a-f]+)\b"
)
MAY_USE_SLOT = re.compile(r"\*\S+\(%rip\)")
BEFORE_JUMP = re.compile(r"endbr64|mov \$\w+,%r11d")


def slot_of(instruction: Instruction) -> int | None:
    through = instruction.comment and THROUGH_SLOT.match(instruction.text)
    return int(instruction.comment.partition(" ")[0], 16) if through else None


def slot_names(
    path: Path, elf: Elf, slots: set[int], functions: dict[int, str]
) -> dict[int, str]:
    """A static link fills the GOT itself, or leaves relative relocations."""
    values = {}
    with mapped(path) as contents:
        for slot in slots:
            if (offset := elf.offset_of(slot)) is not None:
                values[slot] = int.from_bytes(contents[offset : offset + 8], "little")
    imports: dict[int, str] = {}
    command = ("objdump", "-R", str(path.absolute()))
    blocks = lines_of(*command, harmless=".", at_least=MANY_LINES)
    for block in blocks if elf.dynamic else ():
        imports |= {int(at, 16): name for at, name in IMPORT.findall("\n" + block)}
        for at, value in RELATIVE.findall("\n" + block):
            if int(at, 16) in slots:
                values[int(at, 16)] = int(value, 16)
    return {
        slot: functions[value] for slot, value in values.items() if value in functions
    } | imports


def stub_names(code: Code, slots: dict[int, str]) -> dict[int, str]:
    stubs: list[Instruction] = []
    for run in runs_of(code.sections):
        if PLT_SECTION.fullmatch(code.sections[run.start]):
            stubs += code[run]
    names, name = {}, None
    for each in reversed(stubs):
        if not BEFORE_JUMP.match(each.text):
            name = slots.get(slot_of(each) or -1)
        if name:
            names[each.address] = f"{name}@plt"
    return names


def name_targets(path: Path, elf: Elf, code: Code) -> None:
    """Rewrite the calls and jumps in CODE, which is that of a linked file."""
    landmarks = {address: name for name, address in elf.landmarks.items()}
    firsts = [run.start for run in runs_of(code.symbols)]
    labels = {code.symbols[x]: code.addresses[x] for x in reversed(firsts)}
    functions = {address: name for name, address in labels.items()} | landmarks
    uses = {
        index: slot
        for index, each in code.picked(MAY_USE_SLOT)
        if (slot := slot_of(each)) is not None
    }
    slots = slot_names(path, elf, set(uses.values()), functions)
    stubs = stub_names(code, slots).items()
    # Where the label is right, so is the name in each call.
    entries = {at: name for at, name in stubs if labels.get(name) != at} | landmarks
    for index, slot in uses.items():
        if slot in slots:
            named = code[index]._replace(comment=f"{slot:x} <{slots[slot]}>")
            code.lines[index] = named.line()
    for index, branch in code.search(MAY_BE_DIRECT).items() if entries else ():
        name = entries.get(int(branch[1], 16))
        if name and (direct := DIRECT.match(code[index].text)):
            named = code[index]._replace(text=f"{direct[1]} {direct[2]} <{name}>")
            code.lines[index] = named.line()
