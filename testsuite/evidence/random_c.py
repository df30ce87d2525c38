"""Writes a C program that moves callbacks about.

It is correct by construction: every object always holds valid callbacks, each
step moves them between places of one type, and then calls them."""
# SPDX-License-Identifier: GPL-3.0-or-later

from dataclasses import dataclass

SIGNATURES = (
    ("int", "int a", "a", "7"),
    ("long", "long a, void *b", "a + !b", "9, &hash"),
    ("double", "double a, int b", "a + b", "2.0, 3"),
    ("unsigned char", "void", "5", ""),
)
FUNCTIONS = 4  # Of each signature.  The last is the library's.
MOST_SLOTS = 24
STEPS = 14


@dataclass(eq=False)
class Type:
    """KIND is number, callback, array, struct, packed or union."""

    name: str
    kind: str
    members: tuple = ()
    signature: int = 0
    public: bool = True

    def slots(self):
        return sum(member.slots() for member in self.members) or 1

    def whole(self):
        return self.kind in ("struct", "packed", "union")

    def parts(self, place):
        """Yield each member with the expression for it."""
        for i, member in enumerate(self.members):
            step = {"array": f"[{i}]", "union": f".u.m{i}"}.get(self.kind, f".m{i}")
            yield member, place + step

    def places(self, place):
        """Yield all that can be assigned, and whose address is aligned."""
        if self.whole() or self.kind == "callback":
            yield self, place
        if self.kind in ("array", "struct"):
            for member, inner in self.parts(place):
                yield from member.places(inner)

    def definition(self):
        fields = " ".join(f"{m.name} m{i};" for i, m in enumerate(self.members))
        if self.kind == "array":
            return f"typedef {self.members[0].name} {self.name}[{len(self.members)}];"
        if self.kind == "union":
            fields = f"unsigned live; union {{ {fields} }} u;"
        packing = "__attribute__ ((packed))" if self.kind == "packed" else ""
        return f"typedef struct {packing} {self.name} {{ {fields} }} {self.name};"

    def filling(self, place):
        if self.kind == "number":
            return f"{place} = next (&n) % 100;"
        if self.kind == "callback":
            return f"{place} = pick{self.signature} (next (&n));"
        if self.kind == "union":
            choice = f"{place}.live = next (&n) % {len(self.members)}"
            return self.by_member(choice, place, Type.filling)
        return " ".join(member.filling(inner) for member, inner in self.parts(place))

    def calling(self, place):
        if self.kind == "number":
            return f"mix (&hash, {place});"
        if self.kind == "callback":
            return f"mix (&hash, {place} ({SIGNATURES[self.signature][3]}));"
        if self.kind == "union":
            return self.by_member(f"{place}.live", place, Type.calling)
        return " ".join(member.calling(inner) for member, inner in self.parts(place))

    def by_member(self, choice, place, action):
        cases = (
            f"case {i}: {action(member, inner)} break;"
            for i, (member, inner) in enumerate(self.parts(place))
        )
        return f"switch ({choice}) {{ {' '.join(cases)} }}"

    def initialiser(self, dice):
        if self.kind == "number":
            return str(dice.randrange(100))
        if self.kind == "callback":
            return f"f{self.signature}_{dice.randrange(FUNCTIONS)}"
        if self.kind == "union":
            live = dice.randrange(len(self.members))
            return (
                f"{{ {live}, {{ .m{live} = {self.members[live].initialiser(dice)} }} }}"
            )
        return f"{{ {', '.join(m.initialiser(dice) for m in self.members)} }}"


# Each moves a value of type T from B, or from nowhere, to A.  C is a third
# place, N a number, and I an initialiser.  The macros are in programs/moves.h.
MOVES = (
    "{A} = {B};",
    "{A} = state & 1 ? {B} : {C};",
    "{A} = ({T}) {I};",
    "{A} = make_{T} ({N});",
    "fill_{T} (&{A}, {N});",
    "{A} = pass_{T} ({N}, {B});",
    "{A} = second_of_{T} (2, {C}, {B});",
    "memmove (&{A}, &{B}, sizeof {A});",
    "move_bytes (&{A}, &{B}, sizeof {A});",
    "mover (&{A}, &{B}, sizeof {A});",
    "{{ {T} *to = &{A}; const {T} *from = &{B}; *HIDE (to) = *HIDE (from); }}",
    "{{ {T} kept = {B}; {A} = {C}; mix (&state, call_{T} (&{A})); {A} = kept; }}",
    "{{ static const {T} table[2] = {{ {I}, {I} }}; {A} = table[state & 1]; }}",
    "BY_BYTE_BUFFER ({T}, {A}, {B});",
    "BY_UNION ({T}, {A}, {B});",
    "BY_LOOP ({T}, {A}, {B}, {N} % 9 + 2);",
    "BY_GROWING_ARRAY ({T}, {A}, {B}, {N});",
    "BY_SORTING ({T}, {A}, {B}, {N});",
    "BY_FLEXIBLE_ARRAY ({T}, {A}, {B});",
    "BY_THREADS ({T}, {A}, {B});",
    "BY_LONGJMP ({T}, {A}, {B});",
)
CALLBACK_MOVES = (
    "{{ void *word = (void *) {B}; {A} = ({T}) HIDE (word); }}",
    "{{ volatile uintptr_t word = (uintptr_t) {B}; {A} = ({T}) word; }}",
    "{{ static void (*volatile any) (void); any = (void (*) (void)) {B}; {A} = ({T}) any; }}",
    "{{ static _Atomic {T} shared; shared = {B}; {A} = shared; }}",
    "__atomic_store_n (&{A}, {B}, __ATOMIC_RELEASE);",
)
LIBRARY_MOVES = (
    "library_copy_{T} (&{A}, &{B});",
    "{A} = library_make_{T} ({N});",
    "library_fill_{T} (&{A}, {N});",
    "{A} = library_pass_{T} ({B});",
    "{A} = *library_keep_{T} (&{B});",
    "{A} = {B}; mix (&state, library_call_{T} (&{A}));",
)


def helpers(each, prefix, linkage):
    name = each.name
    return f"""
{linkage} void {prefix}fill_{name} ({name} *p, unsigned n) {{ {each.filling("(*p)")} }}
{linkage} {name} {prefix}make_{name} (unsigned n)
{{ {name} v; {prefix}fill_{name} (&v, n); return v; }}
{linkage} uint64_t {prefix}call_{name} (const {name} *p)
{{ uint64_t hash = 0; {each.calling("(*p)")} return hash; }}"""


class CProgram:
    def __init__(self, dice):
        self.dice = dice
        self.callbacks = [
            Type(f"F{i}", "callback", signature=i) for i in range(len(SIGNATURES))
        ]
        self.numbers = [Type(name, "number") for name in ("char", "int", "long")]
        self.types = []
        for i in range(6):
            self.types.append(self.new_type(f"T{i}", public=i < 3))
        self.root = Type("Root", "struct", tuple(dice.sample(self.types, 3)))
        self.root.public = False
        self.used, self.exported = [], []

    def new_type(self, name, public):
        kind = self.dice.choice(("struct",) * 3 + ("array", "union", "packed"))
        small = [each for each in self.types if each.slots() * 3 <= MOST_SLOTS]
        choices = self.callbacks + ([] if kind == "packed" else small * 3)
        members = [self.dice.choice(choices)] * self.dice.randint(1, 3)
        if kind != "array":
            members[1:] = self.dice.choices(choices + self.numbers, k=len(members))
            self.dice.shuffle(members)
        return Type(name, kind, tuple(members), public=public)

    def step(self):
        dice = self.dice
        roots = ("local", "(*heap)", "initialised", "zeroed", "per_thread")
        targets = [place for root in roots for place in self.root.places(root)]
        each, target = dice.choice(targets)
        sources = [
            place
            for other, place in (*targets, *self.root.places("constant"))
            if other is each
        ]
        moves = MOVES
        if each.kind == "callback":
            moves += CALLBACK_MOVES * 2
        elif each.public:
            moves += LIBRARY_MOVES * 2
        move = dice.choice(moves)
        for types, wanted in (self.used, True), (self.exported, "library" in move):
            if wanted and each not in types:
                types.append(each)
        return (
            move.format(
                T=each.name,
                A=target,
                B=dice.choice(sources),
                C=dice.choice(sources),
                N=dice.randrange(1000),
                I=each.initialiser(dice),
            )
            + f"\n  REPORT (call_{each.name} (&{target}));"
        )

    def functions(self, numbers, linkage):
        for i, (result, parameters, value, _) in enumerate(SIGNATURES):
            for j in numbers:
                yield f"{linkage} {result} f{i}_{j} ({parameters}) {{ return {value} + {j}; }}"
            names = [f"f{i}_{j}" for j in range(FUNCTIONS) if j in numbers or linkage]
            cases = "".join(
                f"n % {len(names)} == {k} ? {x} : " for k, x in enumerate(names)
            )
            yield f"static F{i} pick{i} (unsigned n) {{ return {cases}0; }}"

    def header(self):
        yield '#include "moves.h"'
        for i, (result, parameters, _, _) in enumerate(SIGNATURES):
            yield f"typedef {result} (*F{i}) ({parameters});"
            yield f"{result} f{i}_{FUNCTIONS - 1} ({parameters});"
        yield from (each.definition() for each in self.types if each.public)
        yield from (f"DECLARE_LIBRARY ({each.name})" for each in self.exported)

    def library(self):
        yield '#include "library.h"'
        yield from self.functions([FUNCTIONS - 1], "")
        for each in self.exported:
            yield helpers(each, "library_", "")
            yield f"DEFINE_LIBRARY ({each.name})"

    def main(self, steps):
        dice, root = self.dice, self.root
        yield '#include "library.h"'
        yield from self.functions(range(FUNCTIONS - 1), "static")
        yield from (x.definition() for x in (*self.types, root) if not x.public)
        for each in dict.fromkeys((root, *self.used)):
            linkage = dice.choice(("static inline", "static inline OPAQUE"))
            yield helpers(each, "", linkage)
            yield f"DEFINE_HELPERS ({each.name}, {linkage})"
        yield f"static const Root constant = {root.initialiser(dice)};"
        yield f"Root initialised = {root.initialiser(dice)};"
        yield "static Root zeroed;"
        yield f"static __thread Root per_thread = {root.initialiser(dice)};"
        yield "int main (void) {"
        yield f"  Root local = {root.initialiser(dice)}, *heap = malloc (sizeof *heap);"
        yield "  fill_Root (heap, 1); fill_Root (&zeroed, 2);"
        yield from (f"  {step}" for step in steps)
        for name in "&local", "heap", "&initialised", "&zeroed", "&per_thread":
            yield f"  REPORT (call_Root ({name}));"
        yield '  free (heap); puts ("done");\n}'

    def files(self):
        steps = [self.step() for _ in range(STEPS)]
        parts = {
            "library.h": self.header(),
            "library.c": self.library(),
            "main.c": self.main(steps),
        }
        return {name: "\n".join(lines) + "\n" for name, lines in parts.items()}
