"""The report on all packages, as JSON and as one page of HTML."""
# SPDX-License-Identifier: GPL-3.0-or-later

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from ccfi.debian.edits import replace_file
from ccfi.debian.verdicts import FORMAT, WORDS, Result, Verdict
from ccfi.rebuild.store import Store

SHOWN_BYTES = 8 << 10  # Of the end of each log.
COLUMNS = (
    "Package",
    "Version",
    "Verdict",
    "Tests",
    "Coverage",
    "Bound",
    "Exposed",
    "CCFI",
)
HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'">
<title>Packages rebuilt with CCFI</title>
<style>
body { font-family: sans-serif; margin: 2em; }
table { border-collapse: collapse; }
th, td { border-bottom: 1px solid #ccc; padding: .3em .7em; text-align: left; }
td:nth-child(n+4):nth-child(-n+7) { text-align: right; }
pre { background: #f4f4f4; padding: .5em; white-space: pre-wrap; }
.report, .fails-hardened, .failed { background: #fdd; }
.not-hardened, .no-tests { background: #ffd; }
.fails-in-stock, .not-built, .not-fetched { background: #eee; }
</style>
<h1>Packages rebuilt with CCFI</h1>"""
LEGEND = """<p><i>Tests</i> are those that passed.
<i>Coverage</i> is the share of functions, other than assembly, with all their checks.
<i>Bound</i> is the share of the code's checked loads whose slots carry a tag.
<i>Exposed</i> counts the types and variables whose pointers stock code may write.
</p>"""


def cells_of(result: Result) -> list[str]:
    """One for each of COLUMNS."""
    found, tests = result.findings, result.hardened.tests
    return [
        result.package,
        result.version or "",
        WORDS[Verdict.PASSED] if result.verdict == Verdict.PASSED else result.words,
        f"{tests.passed:,}" if tests else "",
        found.coverage,
        found.bound_share,
        str(len(found.exposed)) if found.binaries else "",
        result.ccfi or "",
    ]


def totals(results: Iterable[Result]) -> dict[Verdict, int]:
    counts = Counter(result.verdict for result in results)
    return {verdict: counts[verdict] for verdict in Verdict if counts[verdict]}


def text_under(title: str, text: str) -> str:
    summary = f"<summary>{escape(title)}</summary>"
    return f"<details>{summary}<pre>{escape(text)}</pre></details>"


def end_of(log: Path) -> str:
    with log.open("rb") as file:
        file.seek(max(log.stat().st_size - SHOWN_BYTES, 0))
        return file.read().decode(errors="replace")


def details(result: Result, directory: Path) -> Iterator[str]:
    name, found = escape(result.package), result.findings
    yield f'<h2 id="{name}">{name}</h2><p>{escape(result.words)}</p>'
    texts = {
        "What is not hardened": "\n".join(found.problems + found.errors),
        "Exposed": "\n".join(found.exposed),
        "Ignorelist": result.ignorelist,
        "Proposed ignorelist; rule out a real bug first": result.proposal,
    }
    yield from (text_under(title, text) for title, text in texts.items() if text)
    for log in sorted(directory.glob("*.log")):
        if text := end_of(log):
            yield text_under(f"The end of packages/{result.package}/{log.name}", text)


def page(results: list[Result], missing: list[str], store: Store) -> Iterator[str]:
    yield HEAD + "<ul>"
    for verdict, count in totals(results).items():
        yield f"<li>{count} {WORDS[verdict]}</li>"
    if missing:
        names = escape(", ".join(missing))
        yield f"<li>{len(missing)} with no result yet: {names}</li>"
    yield f"</ul>{LEGEND}<table><tr>{''.join(f'<th>{x}</th>' for x in COLUMNS)}</tr>"
    for result in results:
        name, *rest = map(escape, cells_of(result))
        cells = "".join(
            f"<td>{x}</td>" for x in (f'<a href="#{name}">{name}</a>', *rest)
        )
        yield f'<tr class="{result.verdict}">{cells}</tr>'
    yield "</table>"
    for result in results:
        yield from details(result, store.packages / result.package)


def write_report(store: Store, missing: list[str]) -> None:
    order = list(Verdict)
    results = sorted(
        store.results.values(), key=lambda x: (order.index(x.verdict), x.package)
    )
    whole = {
        "format": FORMAT,
        "totals": totals(results),
        "missing": missing,
        "packages": [result.fields() for result in results],
    }
    replace_file(store.root / "report.json", os.fsencode(json.dumps(whole, indent=1)))
    html = "\n".join(page(results, missing, store))
    replace_file(store.root / "report.html", html.encode(errors="replace"))
