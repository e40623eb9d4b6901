"""Turns a set of headers into facts: each value, size, offset and type, as the compiler sees it."""

import re
from dataclasses import dataclass, field

from tools import output_of

PROLOGUE = r"""
#include <cstddef>
#include <cstdio>
#include <typeinfo>
#define VALUE(id) printf("%s\t%lld\n", #id, (long long)(id));
#define TYPE(id) printf("%s\t%s\n", #id, typeid(id).name());
#define SIZE(id) printf("sizeof %s\t%zu aligned %zu\n", #id, sizeof(id), alignof(id));
#define FIELD(type, id) printf("%s.%s\t%zu+%zu %s\n", #type, #id, offsetof(type, id), \
    sizeof(((type *)0)->id), typeid(((type *)0)->id).name());
"""
CUDA_NAME = re.compile(r"cuda|CUDA|CUuuid|dim3$|uint3$")


def split_outside_brackets(text, separator):
    depth, start = 0, 0
    for at, character in enumerate(text):
        depth += (character in "{(") - (character in "})")
        if character == separator and depth == 0:
            yield text[start:at].strip()
            start = at + 1
    if text[start:].strip():
        yield text[start:].strip()


def field_paths(body):
    """Returns every field of a struct, descending into the structs and unions written inside it."""
    for member in split_outside_brackets(body, ";"):
        if nested := re.fullmatch(r"[^{]*\{(.*)\} ?(\w*)", member):
            prefix = f"{nested[2]}." if nested[2] else ""
            yield from (prefix + path for path in field_paths(nested[1]))
        elif ":" not in member:  # a bit-field has no offset; its neighbours place it
            for declarator in member.split(","):
                yield re.search(r"(\w+) ?(\[.*\])?$", declarator)[1]


@dataclass
class Declarations:
    functions: set = field(default_factory=set)
    typedefs: set = field(default_factory=set)
    macros: set = field(default_factory=set)
    enums: dict = field(default_factory=dict)
    structs: dict = field(default_factory=dict)

    def add(self, statement):
        compound = re.fullmatch(
            r"(?:typedef )?(enum|struct|union) (\w*) ?\{(.*)\} ?(\w*)", statement
        )
        if compound:
            kind, tag, body, alias = compound.groups()
            name = tag or alias
            if CUDA_NAME.match(name) and kind == "enum":
                self.enums[name] = re.findall(r"(?:^|,) ?(\w+)", body)
            elif CUDA_NAME.match(name):
                self.structs[name] = list(field_paths(body))
            if CUDA_NAME.match(alias):
                self.typedefs.add(alias)
        elif statement.startswith("typedef"):
            alias = re.search(r"\( ?\* ?(\w+)\) ?\(|(\w+)$", statement)
            if alias and CUDA_NAME.match(alias[1] or alias[2]):
                self.typedefs.add(alias[1] or alias[2])
        elif function := re.fullmatch(r"[\w *]*?\b(cuda\w+) ?\([^{]*\)", statement):
            self.functions.add(function[1])

    def probe_lines(self):
        for name in [*self.macros, *(name for names in self.enums.values() for name in names)]:
            yield f"VALUE({name})"
        for name in [*self.functions, *self.typedefs]:
            yield f"TYPE({name})"
        for name in [*self.enums, *self.structs]:
            yield f"SIZE({name})"
        for name, paths in self.structs.items():
            yield from (f"FIELD({name}, {path})" for path in paths)


class Headers:
    def __init__(self, build, folders, names, flags=()):
        self.build = build
        self.flags = [*(f"-I{folder}" for folder in folders), *flags]
        self.includes = "".join(f"#include <{name}>\n" for name in names)
        self.declared = Declarations()
        for statement in split_outside_brackets(self.preprocessed("c"), ";"):
            self.declared.add(statement)
        macros = self.compile(build.c_compiler, "c", "-E", "-dM")
        self.declared.macros = set(re.findall(r"(?m)^#define (cuda\w+) [(\d]", macros))

    def compile(self, compiler, language, *options, body=""):
        command = [compiler, *self.flags, *options, "-x", language, "-"]
        return output_of(*command, stdin=self.includes + body)

    def preprocessed(self, language):
        text = self.compile(self.build.c_compiler, language, "-E", "-P")
        text = re.sub(r"(?m)^#.*|__attribute__ ?\(\((?:[^()]|\([^()]*\))*\)\)", "", text)
        return re.sub(r"\s+", " ", text)

    def parameters(self, language):
        lists = re.findall(r"\b(cuda\w+) ?\(([^;{]*)\) ?;", self.preprocessed(language))
        return {name: list(split_outside_brackets(text, ",")) for name, text in lists}

    def default_arguments(self, function_names):
        """Maps each function to the positions of the parameters that C++ callers may leave out."""
        parameters = self.parameters("c++")
        return {name: ["=" in each for each in parameters[name]] for name in function_names}

    def facts(self, folder):
        probe = folder / "probe"
        body = PROLOGUE + "int main() {\n" + "\n".join(self.declared.probe_lines()) + "\n}\n"
        self.compile(self.build.cxx_compiler, "c++", "-w", "-o", probe, body=body)
        return dict(line.split("\t") for line in output_of(probe).splitlines())
