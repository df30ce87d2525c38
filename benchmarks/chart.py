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
    "clang-cfi": ("Clang CFI, to Clang with LTO", "#009e73"),
    "sysv": ("CCFI, abi=sysv", "#0072b2"),
    "pinned": ("CCFI, abi=pinned", "#e69f00"),
}


def draw_bars(axes: Axes, results: list[Result], title: str) -> None:
    workloads = list(dict.fromkeys(result.workload for result in results))
    width = 1 / (len(BARS) + 1)
    for place, (variant, (label, colour)) in enumerate(BARS.items()):
        shown = [result for result in results if result.variant == variant]
        offset = (place - (len(BARS) - 1) / 2) * width
        axes.bar(
            [workloads.index(result.workload) + offset for result in shown],
            [result.speed for result in shown],
            width,
            yerr=[
                [result.speed - result.speed_quartiles[0] for result in shown],
                [result.speed_quartiles[1] - result.speed for result in shown],
            ],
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
    draw_bars(programs, suite, "Time, to stock (lower is better)")
    serving = [result for result in results if result.group == "servers"]
    draw_bars(servers, serving, "Throughput, to stock (higher is better)")
    programs.legend(loc="upper left")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "ccfi"}):
        figure.savefig(path, metadata={"Date": None})
