"""Writes a C++ program that moves objects and callables about.

It picks a hierarchy of classes, nests its objects and callables in containers,
and moves those.  programs/values.h can make and call a value of any such type."""
# SPDX-License-Identifier: GPL-3.0-or-later

CLASSES = 5
STEPS = 9

# A type, in terms of those inside it, and the headers that it needs.
LEAVES = (
    ("Callback", ""),
    ("Method", ""),
    ("std::function<long (long)>", "functional"),
    ("std::shared_ptr<Base>", "memory"),
    ("Owner", ""),
)
NESTS = (
    ("std::vector<{0}>", "vector"),
    ("std::vector<{0}>", "vector"),
    ("std::deque<{0}>", "deque"),
    ("std::list<{0}>", "list"),
    ("std::map<int, {0}>", "map"),
    ("std::array<{0}, 3>", "array"),
    ("std::optional<{0}>", "optional"),
    ("std::pair<{0}, {1}>", ""),
    ("std::variant<{0}, {1}>", "variant"),
    ("Record<{0}, {1}>", ""),
    ("Erased<{0}>", "any"),
)
MOVES = (
    ("{A} = {B};", ""),
    ("{A} = make<{T}> ({N});", ""),
    ("{A} = pass ({B});", ""),
    ("std::swap ({A}, {B});", ""),
    ("{{ {T} moved ({B}); {A} = std::move (*HIDE (&moved)); }}", ""),
    (
        "{{ auto closure = [kept = {B}] {{ return kept; }}; {A} = pass (closure) (); }}",
        "",
    ),
    ("try {{ raise ({B}); }} catch ({T} caught) {{ {A} = caught; }}", ""),
    ("by_placement ({A}, {B});", ""),
    ("by_threads ({A}, {B});", ""),
    ("by_vector ({A}, {B}, {N});", "vector"),
    ("library_copy ({A}, {B});", ""),
    ("{A} = library_make<{T}> ({N});", ""),
    ("{A} = {B}; report (library_call ({A}));", ""),
)


class CxxProgram:
    def __init__(self, dice):
        self.dice = dice
        self.headers = set()
        self.classes = list(self.hierarchy())
        self.types = [self.new_type(dice.randint(0, 2)) for _ in range(2)]

    def hierarchy(self):
        """Base is virtual throughout, or else inherited along a single line."""
        dice = self.dice
        diamonds = dice.random() < 0.5
        virtual = "virtual " if diamonds else ""
        for i in range(CLASSES):
            parents = [f"C{j}" for j in range(i)]
            count = min(dice.randint(0, 2 if diamonds else 1), i)
            bases = [virtual + x for x in sorted(dice.sample(parents, count))]
            bases = bases or [virtual + "Base"]
            if dice.random() < 0.5:
                bases.insert(0, f"Mixin<{i}>")
            yield f"""struct C{i} : {", ".join(bases)} {{
  Callback own{i} = pick ({dice.randrange(9)});
  C{i} () {{ built = built * 3 + run (1); }}
  long run (long a) const override {{ return own{i} (a) + {i}; }}
  Base *clone () const override {{ return new C{i} (*this); }}
}};"""

    def need(self, choices):
        text, header = self.dice.choice(choices)
        self.headers.add(header)
        return text

    def new_type(self, depth):
        if depth == 0:
            objects = [(f"C{i}", "") for i in range(0, CLASSES, 2)]
            return self.need((*LEAVES, *objects))
        return self.need(NESTS).format(self.new_type(depth - 1), self.new_type(0))

    def step(self):
        dice = self.dice
        i = dice.randrange(len(self.types))
        places = (f"local{i}", f"global{i}", f"(*heap{i})", f"per_thread{i}")
        target, source = dice.sample(places, 2)
        move = self.need(MOVES)
        text = move.format(T=f"T{i}", A=target, B=source, N=dice.randrange(1000))
        return f"  {text}\n  report (call ({target}));"

    def header(self):
        for name in sorted(self.headers - {""}):
            yield f"#include <{name}>\n#define WITH_{name.upper()}"
        yield '#include "values.h"'
        yield from self.classes
        yield from (f"using T{i} = {each};" for i, each in enumerate(self.types))

    def library(self):
        yield '#include "library.h"\nDEFINE_LIBRARY'
        yield f"Base *library_object (unsigned n) {{ {self.factory()} }}"
        for i, each in enumerate(self.types):
            if each not in self.types[:i]:
                yield f"INSTANTIATE_LIBRARY (T{i})"

    def factory(self):
        cases = (f"if (n % {CLASSES} == {i}) return new C{i};" for i in range(CLASSES))
        return " ".join(cases) + " return nullptr;"

    def main(self, steps):
        yield '#include "library.h"'
        yield f"Base *own_object (unsigned n) {{ {self.factory()} }}"
        numbers = range(len(self.types))
        for i in numbers:
            yield f"T{i} global{i} = make<T{i}> ({i});"
            yield f"thread_local T{i} per_thread{i} = make<T{i}> ({i} + 10);"
        yield "int main () {"
        for i in numbers:
            yield f"  T{i} local{i} = make<T{i}> ({i} + 20);"
            yield f"  T{i} *heap{i} = new T{i} (make<T{i}> ({i} + 30));"
        yield from steps
        for i in range(CLASSES):
            yield f"  report (casts_to<C{i}> ({self.dice.randrange(1000)}));"
        yield from (f"  report (call (*heap{i})); delete heap{i};" for i in numbers)
        yield '  puts ("done");\n}'

    def files(self):
        steps = [self.step() for _ in range(STEPS)]
        parts = {
            "library.h": self.header(),
            "library.cc": self.library(),
            "main.cc": self.main(steps),
        }
        return {name: "\n".join(lines) + "\n" for name, lines in parts.items()}
