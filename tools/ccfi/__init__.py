"""The programs of CCFI that are written in Python.

Neither subpackage imports the other, since each can be installed alone."""
# SPDX-License-Identifier: GPL-3.0-or-later
