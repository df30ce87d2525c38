"""Recognises the fast level's instructions.  See plugin/inline-tests.cc."""
# SPDX-License-Identifier: GPL-3.0-or-later

import re

from ccfi.check.notes import LABEL, TYPE_MASK
from ccfi.check.steps import Steps

FAST_SYMBOL = re.compile(r"ccfi_(?:return_mask|class_table)")
LABEL_TEST = re.compile(r"mov \$0x(\w+),%r10d\nadd -0x4\(%(\w+)\),%r10d\njne .*")
CLASS_TEST = re.compile(
    r"lea (?:0x\w+)?\(%(\w+)\),%r10d\nand \$0x7fff8,%r10d\n"
    r"add (?:\$0x\w+|-?0x\w+\(%rip\)),%r10\nmovabs \$0x\w+,%r11\n"
    r"xor %\1,%r11\ncmp \(%r10\),%r11\njne .*"
)


def ending_at(steps: Steps, last: int, test: re.Pattern[str]) -> re.Match[str] | None:
    first = max(last - test.pattern.count(r"\n"), 0)
    lines = (steps[each].instruction.text for each in range(first, last + 1))
    return test.fullmatch("\n".join(lines))


def labelled_register(steps: Steps, last: int) -> str | None:
    """Return the register whose label is tested by the steps up to LAST, or None."""
    test = ending_at(steps, last, LABEL_TEST)
    negated = int(test[1], 16) if test else 0
    return test[2] if test and -negated % 2**32 & ~TYPE_MASK == LABEL else None


def classed_register(steps: Steps, last: int) -> str | None:
    """Likewise for one that is looked up in the table of classes."""
    test = ending_at(steps, last, CLASS_TEST)
    return test[1] if test else None
