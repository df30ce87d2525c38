"""ccfi-buildpackage and ccfi-finish."""
# SPDX-License-Identifier: GPL-3.0-or-later
