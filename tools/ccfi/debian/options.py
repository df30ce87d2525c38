"""Reads the command line of a program that drives another."""
# SPDX-License-Identifier: GPL-3.0-or-later

import argparse
import itertools
import sys


def parse_own(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """The words after -- become passed_on."""
    own = list(itertools.takewhile(lambda word: word != "--", sys.argv[1:]))
    arguments = parser.parse_args(own)
    arguments.passed_on = sys.argv[len(own) + 2 :]
    return arguments
