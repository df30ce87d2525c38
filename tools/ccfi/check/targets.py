"""Names the targets of calls.  objdump can do so only with symbols, and only for
the PLTs of some linkers."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re
from pathlib import Path

from ccfi.check.disassembly import Instruction
from ccfi.check.elf import Elf, mapped
from ccfi.commands import lines_of

PLT_SECTION = re.compile(r"\.i?plt(?:\.\w+)?")
IMPORT = re.compile(r"(\w+) R_X86_64_(?:GLOB_DAT|JUMP_SLOT) +([^@\s]+)")
RELATIVE = re.compile(r"(\w+) R_X86_64_RELATIVE +\*ABS\*\+0x(\w+)")
DIRECT = re.compile(r"((?:\w+ )?(?:call|j\w+)) (?:0x)?([0-9a-f]+)\b")
THROUGH_SLOT = re.compile(r"(?:\w+ )?(?:call|jmp) \*\S+\(%rip\)")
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
    imports = {}
    command = ("objdump", "-R", str(path.absolute()))
    for line in lines_of(*command, harmless=".") if elf.dynamic else ():
        if entry := IMPORT.match(line):
            imports[int(entry[1], 16)] = entry[2]
        elif (entry := RELATIVE.match(line)) and int(entry[1], 16) in slots:
            values[int(entry[1], 16)] = int(entry[2], 16)
    return {
        slot: functions[value] for slot, value in values.items() if value in functions
    } | imports


def stub_names(code: list[Instruction], slots: dict[int, str]) -> dict[int, str]:
    sections = set(filter(PLT_SECTION.fullmatch, {each.section for each in code}))
    names, name = {}, None
    for each in reversed([each for each in code if each.section in sections]):
        if not BEFORE_JUMP.match(each.text):
            name = slots.get(slot_of(each) or -1)
        if name:
            names[each.address] = f"{name}@plt"
    return names


def name_targets(path: Path, elf: Elf, code: list[Instruction]) -> None:
    """Rewrite the calls and jumps in CODE, which is that of a linked file."""
    landmarks = {address: name for name, address in elf.landmarks.items()}
    labels = {each.symbol: each.address for each in reversed(code)}
    functions = {address: name for name, address in labels.items()} | landmarks
    used = {slot for each in code if (slot := slot_of(each)) is not None}
    slots = slot_names(path, elf, used, functions)
    entries = stub_names(code, slots) | landmarks
    for index, each in enumerate(code):
        if (slot := slot_of(each)) in slots:
            code[index] = each._replace(comment=f"{slot:x} <{slots[slot]}>")
        elif direct := DIRECT.match(each.text):
            if name := entries.get(int(direct[2], 16)):
                code[index] = each._replace(text=f"{direct[1]} {direct[2]} <{name}>")
