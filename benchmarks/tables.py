"""Writes the results as Markdown tables."""
# SPDX-License-Identifier: GPL-3.0-or-later

from collections.abc import Callable, Iterable
from statistics import geometric_mean

from measure import Result

CPU_SUITE = ("c", "c++")
WHOLE = ("ssp", "clang-cfi", "sysv", "pinned")


def table(heads: list[str], rows: Iterable[list[str]]) -> str:
    lines = [heads, ["---", *["--:"] * (len(heads) - 1)], *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def by_workload(
    results: list[Result],
    groups: tuple[str, ...],
    variants: Iterable[str],
    cell: Callable[[Result], str],
    stock_cell: Callable[[Result], str] | None = None,
) -> str:
    cells = {
        (r.workload, r.variant): (stock_cell or cell)(r)
        if r.variant == "stock"
        else cell(r)
        for r in results
        if r.group in groups
    }
    columns = [name for name in variants if any(name == key[1] for key in cells)]
    rows = (
        [workload, *(cells.get((workload, name), "–") for name in columns)]
        for workload in dict.fromkeys(key[0] for key in cells)
    )
    return table(["", *columns], rows) if columns else ""


def with_spread(result: Result) -> str:
    low, high = result.speed_quartiles
    return f"{result.speed:.2f} ±{(high - low) / 2:.2f}"


def summary(results: list[Result]) -> str:
    Statistic = Callable[[list[float]], float]
    lines: list[tuple[str, tuple[str, ...], str, Statistic]] = [
        ("CPU suite, geometric mean", CPU_SUITE, "speed", geometric_mean),
        ("Its C half", ("c",), "speed", geometric_mean),
        ("Its C++ half", ("c++",), "speed", geometric_mean),
        ("Worst workload", CPU_SUITE, "speed", max),
        ("Worst server's throughput", ("servers",), "speed", min),
        ("Code size, geometric mean", CPU_SUITE, "size", geometric_mean),
        ("Peak memory, geometric mean", CPU_SUITE, "memory", geometric_mean),
        ("Compile time, geometric mean", CPU_SUITE, "compile_time", geometric_mean),
    ]

    def cell(name: str, groups: tuple[str, ...], ratio: str, of: Statistic) -> str:
        chosen = (r for r in results if r.variant == name and r.group in groups)
        values = [getattr(result, ratio) for result in chosen]
        return f"{of(values):.2f}" if values else "–"

    columns = [name for name in WHOLE if any(r.variant == name for r in results)]
    rows = [
        [line[0], *(cell(name, *line[1:]) for name in columns)]
        for line in lines
        if any(result.group in line[1] for result in results)
    ]
    return table(["", *columns], rows) if rows else ""


def all_tables(results: list[Result]) -> str:
    names = list(dict.fromkeys(result.variant for result in results))
    parts = [name for name in names if name.startswith(("sysv", "pinned"))]
    tables = {
        "Summary": summary(results),
        "CPU suite": by_workload(
            results,
            CPU_SUITE,
            ("stock", *WHOLE),
            with_spread,
            lambda r: f"{r.median:.2f} s",
        ),
        "By protection": by_workload(
            results, CPU_SUITE, parts, lambda r: f"{r.speed:.2f}"
        ),
        "Servers": by_workload(
            results,
            ("servers",),
            ("stock", *WHOLE),
            with_spread,
            lambda r: f"{r.median:,.0f}/s, {r.server_busy:.0%} busy",
        ),
        "Calls, in nanoseconds": by_workload(
            results, ("calls",), names, lambda r: f"{r.median:.1f}"
        ),
        "Code size / peak memory / compile time": by_workload(
            results,
            (*CPU_SUITE, "servers"),
            WHOLE,
            lambda r: f"{r.size:.2f} / {r.memory:.2f} / {r.compile_time:.2f}",
        ),
    }
    return "\n".join(f"### {title}\n\n{text}" for title, text in tables.items() if text)
