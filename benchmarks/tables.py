"""Writes the results as Markdown tables."""
# SPDX-License-Identifier: GPL-3.0-or-later

from collections.abc import Callable, Iterable
from statistics import geometric_mean

from measure import Result

CPU_SUITE = ("c", "c++")
PROGRAMS = (*CPU_SUITE, "servers")
WHOLE = ("ssp", "clang-cfi", "against", "sysv", "ops", "fast", "pinned")
MISSING = "–"


def table(heads: list[str], rows: Iterable[list[str]]) -> str:
    lines = [heads, ["---", *["--:"] * (len(heads) - 1)], *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines) if lines[2:] else ""


def by_workload(
    results: list[Result],
    groups: tuple[str, ...],
    variants: Iterable[str],
    cell: Callable[[Result], str],
) -> str:
    cells = {(r.workload, r.variant): cell(r) for r in results if r.group in groups}
    columns = [name for name in variants if any(name == key[1] for key in cells)]
    rows = (
        [workload, *(cells.get((workload, name), MISSING) for name in columns)]
        for workload in dict.fromkeys(key[0] for key in cells)
    )
    return table(["", *columns], rows) if columns else ""


def time_cell(result: Result) -> str:
    if result.variant != "stock":
        return f"{result.time:.3f}"
    if result.group == "servers":
        return f"{result.seconds * 1e6:.2f} µs"
    return f"{result.seconds:.2f} s"


def cost_cell(result: Result) -> str:
    compiling = f"{result.compile_time:.2f}" if result.compile_time else MISSING
    return f"{result.size:.2f} / {result.memory:.2f} / {compiling}"


def summary(results: list[Result]) -> str:
    Statistic = Callable[[list[float]], float]
    lines: list[tuple[str, tuple[str, ...], str, Statistic]] = [
        ("CPU suite, geometric mean", CPU_SUITE, "time", geometric_mean),
        ("Its C half", ("c",), "time", geometric_mean),
        ("Its C++ half", ("c++",), "time", geometric_mean),
        ("Its worst workload", CPU_SUITE, "time", max),
        ("Servers, geometric mean", ("servers",), "time", geometric_mean),
        ("Code size, geometric mean", CPU_SUITE, "size", geometric_mean),
        ("Peak memory, geometric mean", CPU_SUITE, "memory", geometric_mean),
        ("Compile time, geometric mean", CPU_SUITE, "compile_time", geometric_mean),
    ]

    def cell(name: str, groups: tuple[str, ...], ratio: str, of: Statistic) -> str:
        chosen = (r for r in results if r.variant == name and r.group in groups)
        values = [getattr(result, ratio) for result in chosen]
        return f"{of(values):.2f}" if values and all(values) else MISSING

    columns = [name for name in WHOLE if any(r.variant == name for r in results)]
    rows = [
        [line[0], *(cell(name, *line[1:]) for name in columns)]
        for line in lines
        if any(result.group in line[1] for result in results)
    ]
    return table(["", *columns], rows)


def comparison(results: list[Result]) -> str:
    seconds = {(r.workload, r.variant): r.seconds for r in results}
    columns = [n for n in ("control", "sysv") if any(n == key[1] for key in seconds)]
    ratios = {
        workload: [seconds[workload, name] / old for name in columns]
        for (workload, variant), old in seconds.items()
        if variant == "against"
    }
    if ratios:
        ratios["Geometric mean"] = [
            geometric_mean(each) for each in zip(*ratios.values())
        ]
    rows = ([name, *(f"{each:.3f}" for each in row)] for name, row in ratios.items())
    return table(["", *columns], rows)


def bound_share(checks: dict[str, int]) -> str:
    total = sum(checks.values())
    return f"{checks['bound'] / total:.1%}" if total else ""


def counters(results: list[Result], variant: str) -> str:
    """For one run of a program, and for one request or call."""
    rows = []
    for result in results:
        if result.variant == variant and (counts := result.counts):
            totals = (
                *counts["macs"].values(),
                sum(counts.get("misses", {}).values()),
                *counts["checks"].values(),
            )
            digits = 0 if result.group in CPU_SUITE else 2
            cells = [f"{total / counts['work']:,.{digits}f}" for total in totals]
            pages = f"{counts.get('tag_pages', 0):,}"
            shares = map(bound_share, (counts["checks"], counts["checks_in_company"]))
            rows.append([result.workload, f"{result.time:.3f}", *cells, pages, *shares])
    heads = "Time,Return MACs,Pointer MACs,Misses,Bound,Fallback,Loose,Tag pages"
    return table(["", *heads.split(","), "Bound share", "In company"], rows)


def all_tables(results: list[Result]) -> str:
    names = list(dict.fromkeys(result.variant for result in results))
    parts = [name for name in names if name.startswith(("sysv-", "pinned-"))]
    columns = ("stock", "control", *WHOLE)
    tables = {
        "Summary": summary(results),
        "CPU time of a run or a request": by_workload(
            results, PROGRAMS, columns, time_cell
        ),
        "CPU time, as a ratio to against": comparison(results),
        "Counters of sysv": counters(results, "sysv"),
        "Counters of against": counters(results, "against"),
        "By protection": by_workload(results, CPU_SUITE, parts, time_cell),
        "Calls, in nanoseconds": by_workload(
            results, ("calls",), names, lambda r: f"{r.seconds * 1e9:.1f}"
        ),
        "Code size / peak memory / compile time": by_workload(
            results, PROGRAMS, WHOLE, cost_cell
        ),
    }
    return "\n".join(f"### {title}\n\n{text}" for title, text in tables.items() if text)
