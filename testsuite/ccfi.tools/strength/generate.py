"""Prints a program that takes, casts and calls functions at random, by SEED."""

import random
import sys

PARAMETERS = ("int", "long", "double", "char *", "short", "float")
FUNCTIONS = 24

random.seed(int(sys.argv[1]))
print("#include <stdlib.h>\n#include <string.h>\nvoid use_library (void);")
for kind, parameter in enumerate(PARAMETERS):
    print(f"typedef int (*type{kind}) ({parameter});")
    print(f"type{kind} volatile slot{kind};")
    print(f"int site{kind} (void) {{ return slot{kind} (0) + 1; }}")

uses = [f"volatile __auto_type {name}_address = {name};" for name in ("abs", "strlen")]
for number in range(FUNCTIONS):
    kind, other = random.choices(range(len(PARAMETERS)), k=2)
    linkage, name = random.choice(("static", "")), f"function{number}"
    print(f"__attribute__ ((noipa)) {linkage} int")
    print(f"{name} ({PARAMETERS[kind]} x) {{ return {number}; }}")
    ways = {
        f"{name} (0);": 3,
        f"slot{kind} = {name};": 6,
        f"slot{other} = (type{other}){name};": 2,
        f"void *volatile lost{number} = {name};": 1,
    }
    uses += random.choices(list(ways), list(ways.values()))
source, target = random.sample(range(len(PARAMETERS)), 2)
uses.append(f"slot{target} = (type{target})slot{source};")
print("void prepare (void) {", *uses, "use_library (); }", sep="\n")
