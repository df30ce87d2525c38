"""Draws the CPU suite and the servers."""
# SPDX-License-Identifier: GPL-3.0-or-later

from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from measure import Result
from tables import CPU_SUITE

BARS = {
    "ssp": ("-fstack-protector-strong", "#bbbbbb"),
    "clang-cfi": ("Clang CFI and SafeStack, to Clang with LTO", "#009e73"),
    "sysv": ("CCFI, abi=sysv", "#0072b2"),
    "fast": ("CCFI, level=fast", "#56b4e9"),
    "pinned": ("CCFI, abi=pinned", "#e69f00"),
}


def draw_bars(axes: Axes, results: list[Result], title: str) -> None:
    workloads = list(dict.fromkeys(result.workload for result in results))
    variants = [name for name in BARS if any(r.variant == name for r in results)]
    width = 1 / (len(variants) + 1)
    for place, variant in enumerate(variants):
        label, colour = BARS[variant]
        shown = [result for result in results if result.variant == variant]
        offset = (place - (len(variants) - 1) / 2) * width
        axes.bar(
            [workloads.index(result.workload) + offset for result in shown],
            [result.time for result in shown],
            width,
            color=colour,
            label=label,
        )
    axes.axhline(1, color="black", linewidth=0.6)
    axes.set_xticks(range(len(workloads)), workloads, rotation=30, ha="right")
    axes.set_title(title)


def draw_chart(results: list[Result], path: Path) -> None:
    figure = Figure(figsize=(11, 4), layout="constrained")
    programs, servers = figure.subplots(1, 2, width_ratios=(2, 1))
    suite = [result for result in results if result.group in CPU_SUITE]
    draw_bars(programs, suite, "CPU time, to stock")
    serving = [result for result in results if result.group == "servers"]
    draw_bars(servers, serving, "CPU time of a request, to stock")
    if programs.patches:
        programs.legend(loc="upper left")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "ccfi"}):
        figure.savefig(path, metadata={"Date": None})
