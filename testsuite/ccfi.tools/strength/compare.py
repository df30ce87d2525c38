"""Compares CHECKER's target sets for PROGRAM, a build of probe.c, with the runtime's:
as a process and, unless it opens modules, as a file."""

import json
import subprocess
import sys
from collections import Counter

checker, program, *opens = sys.argv[1:]


def strength(group, *arguments):
    output = subprocess.run([checker, "--json", *arguments], stdout=subprocess.PIPE)
    return json.loads(output.stdout)[group][0]["strength"]


def sizes(report):
    """The probe's own sites have no constant type, and so count as of any."""
    return {each["type"] or 0: each["targets"] for each in report["loose_sites"]}


of_file = strength("files", program)
types = [str(each) for each in sizes(of_file)]
assert len(types) > 1, types
admitted = Counter()
pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
with subprocess.Popen([program, *types], text=True, **pipes) as probe:
    while (line := probe.stdout.readline()) != "ready\n":
        print(line, end="")
        kind, count, *_ = line.split()
        admitted[int(kind)] += int(count)
    of_process = strength("processes", "--pid", str(probe.pid))

for report in [of_process] if opens else [of_process, of_file]:
    assert sizes(report) == admitted, (
        sizes(report),
        admitted,
        report["common_targets"],
    )
print("equal")
