#!/usr/bin/env python3
"""Checks one rule of the architecture, and prints each breach."""
import argparse
import graphlib
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ABI_LIST = ROOT / "tests/structure/abi.txt"
HEADERS = sorted((ROOT / "include/diag").glob("*.h"))
ISO_HEADERS_OF_API = [header for header in HEADERS if header.name != "terminal.h"]

# Each core layer may use those before it. An optional layer may use the core, and those named here.
CORE = ["base", "unicode", "source", "diag", "render", "policy", "engine"]
OPTIONAL: dict[str, list[str]] = {
    "fix": [], "export": ["fix"], "suggest": ["fix"], "match": [],
    "verify": ["fix", "suggest"]}
MAY_USE = {layer: CORE[:index + 1] for index, layer in enumerate(CORE)}
MAY_USE |= {layer: [*CORE, layer, *others] for layer, others in OPTIONAL.items()}

ISO_HEADERS = set("""assert.h ctype.h errno.h float.h inttypes.h limits.h stdalign.h stdarg.h
    stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h""".split())
# Their macros, such as noreturn, I, complex and not, must not change what ours say.
STANDARD_HEADERS = """assert complex ctype errno fenv float inttypes iso646 limits locale math
    setjmp signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string
    tgmath time wchar wctype""".split()
# The part of ISO C that a library may use: it has no exit, getenv, locale, strtok or rand.
ISO_NAMES = set("""abort bsearch calloc clearerr fclose feof ferror fflush fgetc fopen fprintf fputc
    fputs fread free fseek ftell fwrite getc malloc memchr memcmp memcpy memmove memset qsort realloc
    snprintf stderr strchr strcmp strcpy strcspn strerror strlen strncmp strpbrk strrchr strspn
    strstr strtol strtoul strtoull ungetc vsnprintf""".split())
# What compilers and C libraries put in: errno, stack protection, arithmetic, and clang's memcmp.
TOOLCHAIN_NAMES = re.compile(r"_GLOBAL_OFFSET_TABLE_|\.TOC\.|__errno_location|__stack_chk_\w+"
                             r"|__\w+[sdt]i[234]|__aeabi_\w+|__x86\.\w+\.\w+|bcmp")


@dataclass
class Build:
    cc: str
    cxx: str
    static: str
    shared: str


@dataclass
class Symbol:
    member: str
    name: str
    kind: str
    section: str

    @property
    def is_export(self) -> bool:
        return self.kind.isupper() and self.kind != "U"


def run(*command: str, text: str = "") -> str:
    result = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)
    if result.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{text}\n{result.stderr}")
    return result.stdout


def symbols(*arguments: str) -> list[Symbol]:
    found = []
    for line in run("nm", "--format=sysv", "--print-file-name", *arguments).splitlines():
        fields = [field.strip() for field in line.split("|")]
        if len(fields) == 7:
            *_, member, name = fields[0].split(":")
            found.append(Symbol(member, name, fields[2], fields[6]))
    if not any(symbol.name == "diag_emit" for symbol in found):
        sys.exit(f"nm does not show diag_emit in {arguments[-1]}")
    return found


def layers_of_exports(build: Build) -> dict[str, str]:
    """An archive keeps only the files' names, so ties go to the file that defines the symbol."""
    layers = {}
    for symbol in symbols(build.static):
        if symbol.is_export and symbol.name.startswith("diag_"):
            layers[symbol.name] = layer_of(symbol, rf"^\w[^;=\n]*\b{symbol.name}\b[^;]*\{{")
    return layers


def layer_of(symbol: Symbol, pattern: str) -> str:
    files = list((ROOT / "src").glob(f"*/{symbol.member.removesuffix('.o')}"))
    if len(files) > 1:
        files = [file for file in files if re.search(pattern, file.read_text("utf-8"), re.M)]
    if len(files) != 1:
        sys.exit(f"cannot tell which file defines {symbol.name}")
    return files[0].parent.name


def compile_program(build: Build, code: str, program: str, *libraries: str) -> None:
    run(build.cc, f"-I{ROOT}/include", "-o", program, "-xc", "-", "-xnone", *libraries, text=code)


def check_layers(_: Build) -> Iterator[str]:
    for file in [*sorted((ROOT / "src").glob("*/*.[ch]")), *ISO_HEADERS_OF_API]:
        allowed = MAY_USE[file.parent.name] if file not in HEADERS else []
        for quote, name in re.findall(r'^\s*#\s*include\s*([<"])(.*)[>"]', file.read_text("utf-8"), re.M):
            if quote == '"':
                is_allowed = name.split("/")[0] in allowed and ".." not in name
            else:
                is_allowed = name in ISO_HEADERS or ROOT / "include" / name in ISO_HEADERS_OF_API
            if not is_allowed and (file.name, name) != ("spares.c", "sanitizer/asan_interface.h"):
                yield f"{file} may not include {name}"


def headers_reached(file: Path) -> set[Path]:
    """The library's private headers that a file includes, directly or through others."""
    reached: set[Path] = set()
    waiting = [file]
    while waiting:
        names = re.findall(r'^\s*#\s*include\s*"(.*)"', waiting.pop().read_text("utf-8"), re.M)
        headers = {ROOT / "src" / name for name in names} - reached
        reached |= headers
        waiting += headers
    return reached


def check_outputs(_: Build) -> Iterator[str]:
    """An exporter sees only engine/outputs.h. The engine's struct is incomplete there, so the
    compiler refuses any use of its fields."""
    for file in sorted((ROOT / "src/export").glob("*.[ch]")):
        for header in sorted(headers_reached(file)):
            if header.parent.name == "engine" and header.name != "outputs.h":
                yield f"{file} may not include engine/{header.name}, even through another header"
            elif re.search(r"\bstruct diag_engine\s*\{", header.read_text("utf-8")):
                yield f"{file} may not see the engine's fields, which {header} defines"


def check_calls(build: Build) -> Iterator[str]:
    """The public headers declare every layer, so the includes alone do not show the order."""
    layers = layers_of_exports(build)
    for member in run("nm", "--portability", build.static).split(":\n")[1:]:
        listed = re.findall(r"^(diag_\w+) ([A-Z])", member, re.M)
        own = {layers[name] for name, kind in listed if kind != "U"}
        for layer in own:
            for name, _ in listed:
                if layers[name] not in MAY_USE[layer]:
                    yield f"{layer} may not call {name}, of {layers[name]}"


def check_cycles(build: Build) -> Iterator[str]:
    """No two files need each other, directly or through others."""
    members = [re.findall(r"^(diag_\w+) ([A-Z])", member, re.M)
               for member in run("nm", "--portability", build.static).split(":\n")[1:]]
    # An archive's names of files are not unique, so a file is known by its first function.
    exports = [[name for name, kind in member if kind != "U"] for member in members]
    file_of = {name: own[0] for own in exports for name in own}
    needs = {own[0]: {file_of[name] for name, kind in member if kind == "U"}
             for own, member in zip(exports, members) if own}
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as cycle:
        yield f"the files that define these need each other: {', '.join(cycle.args[1][1:])}"


def check_imports(build: Build) -> Iterator[str]:
    for symbol in symbols(build.static):
        name = re.sub(r"^__(\w+)_chk$|^__isoc\d\d_(\w+)$", r"\1\2", symbol.name)
        if symbol.kind in "Uw" and not (name.startswith("diag_") or name in ISO_NAMES
                                        or TOOLCHAIN_NAMES.fullmatch(symbol.name)):
            yield f"{symbol.member} imports {symbol.name}"


def check_globals(build: Build) -> Iterator[str]:
    for symbol in symbols(build.static):
        if re.match(r"\.[st]?(bss|data)(?!\.rel\.ro)|\*COM\*", symbol.section):
            yield f"{symbol.member} has the mutable global {symbol.name}"


def check_names(build: Build) -> Iterator[str]:
    for symbol in symbols(build.static):
        if symbol.is_export and not (symbol.name.startswith("diag_")
                                     or TOOLCHAIN_NAMES.fullmatch(symbol.name)):
            yield f"{symbol.name}, in {symbol.member}, does not start with diag_"


def check_optional(build: Build) -> Iterator[str]:
    """Links every public function of the core, and then one of each optional layer as well."""
    layers = layers_of_exports(build)
    core = [name for name in declared_functions() if layers[name] in CORE]
    cases: list[tuple[list[str], set[str]]] = [
        ([], set()), (["diag_closest"], {"suggest"}), (["diag_match_explain"], {"match"}),
        (["diag_output_add_sarif"], {"export"})]
    for extra, expected in cases:
        with tempfile.TemporaryDirectory() as folder:
            compile_program(build, "int main(void) { return 0; }", f"{folder}/main",
                            *(f"-Wl,-u,{name}" for name in core + extra), build.static)
            linked = {layers.get(symbol.name) for symbol in symbols(f"{folder}/main")}
        if linked & set(OPTIONAL) != expected:
            yield f"the core and {extra} link {linked & set(OPTIONAL)}"


def check_unused(build: Build) -> Iterator[str]:
    """A host that only reports errors links each of these parts only with the call that needs it."""
    host = ["diag_engine_new", "diag_output_add_text", "diag_error", "diag_emit", "diag_engine_free"]
    parts = {"diag_closest": "diag_unicode_compositions",
             "diag_fix_add": "diag_draw_patch", "diag_mismatch": "diag_pass_over_row",
             "diag_warning": "diag_policy_judge", "diag_detach": "diag_tree_copy"}

    def linked_with(calls: list[str]) -> set[str]:
        with tempfile.TemporaryDirectory() as folder:
            compile_program(build, "int main(void) { return 0; }", f"{folder}/main",
                            "-Wl,--gc-sections", *(f"-Wl,-u,{name}" for name in calls), build.static)
            return {symbol.name for symbol in symbols(f"{folder}/main")}

    always = linked_with(host)
    for call, part in parts.items():
        if part in always:
            yield f"{part} is linked without {call}"
        if part not in linked_with([*host, call]):
            yield f"{call} does not link {part}"


def check_headers(build: Build) -> Iterator[str]:
    for header in HEADERS:
        code = f"#include <diag/{header.name}>\n" * 2
        for compiler, language, standard in (build.cc, "c", "c11"), (build.cxx, "c++", "c++11"):
            if compiler:
                run(compiler, f"-x{language}", f"-std={standard}", "-Wall", "-Wextra", "-Wpedantic",
                    "-Werror", "-fsyntax-only", f"-I{ROOT}/include", "-", text=code)
        text = header.read_text("utf-8")
        if re.search(r"^DIAG_API", text, re.M) and 'extern "C" {' not in text:
            yield f'{header} lacks extern "C"'
    for flags in [["-std=c++17"], ["-std=c++20", "-fno-exceptions", "-fno-rtti"]] if build.cxx else []:
        run(build.cxx, "-xc++", *flags, "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion",
            "-Wold-style-cast", "-Werror", "-fsyntax-only", f"-I{ROOT}/include", "-",
            text="#include <diag/diag.hpp>\n" * 2)
    everything = "".join(f"#include <{name}.h>\n" for name in STANDARD_HEADERS)
    everything += "".join(f"#include <diag/{header.name}>\n" for header in HEADERS)
    run(build.cc, "-xc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-fsyntax-only",
        f"-I{ROOT}/include", "-", text=everything)
    whole = (ROOT / "include/diag/diag.h").read_text("utf-8")
    for header in ISO_HEADERS_OF_API:
        if header.name != "diag.h" and f"#include <diag/{header.name}>" not in whole:
            yield f"diag.h does not include {header.name}"


def api_text() -> str:
    text = "".join(header.read_text("utf-8") for header in HEADERS)
    return re.sub(r"/\*.*?\*/", "", text, flags=re.S)


def declared_functions() -> list[str]:
    return sorted(re.findall(r"^DIAG_API [^(]*?(\w+)\(", api_text(), re.M))


def field_names(body: str) -> list[str]:
    flat = re.sub(r"\{.*?\}|\[.*?\]", "", body, flags=re.S)
    flat = re.sub(r"\(\*(\w+)\)\(.*?\)", r" \1", flat, flags=re.S)
    return re.findall(r"(\w+)\s*[,;]", flat)


def check_reference(_: Build) -> Iterator[str]:
    """docs/api.md has a row for every function, and for every field of the option structs."""
    page = (ROOT / "docs/api.md").read_text("utf-8")

    def names_in_rows(text: str) -> set[str]:
        first_cells = "".join(re.findall(r"^\|([^|]*)\|", text, re.M))
        return set(re.findall(r"`([a-z_]+)`", first_cells))

    tasks, *structs = page.split("\n### ")
    for name in sorted(names_in_rows(tasks) ^ {*declared_functions(), "diag_terminal_style"}):
        yield f"{name} is in only one of docs/api.md and the headers"
    bodies = dict(re.findall(r"typedef struct (\w+) \{(.*?)\} \1;", api_text(), re.S))
    for section in structs:
        struct = section.split("`")[1]
        for name in sorted(names_in_rows(section) ^ set(field_names(bodies[struct])) - {"reserved"}):
            yield f"{struct}.{name} is in only one of docs/api.md and the headers"


def layout_facts() -> Iterator[tuple[str, str]]:
    """Each fact's name, and the C expression for its value."""
    for kind, name, body in re.findall(r"typedef (struct|enum) (\w+) \{(.*?)\} \2;", api_text(), re.S):
        if kind == "enum":
            yield from ((f"value {value}", value) for value in re.findall(r"\bDIAG_\w+", body))
            continue
        yield f"size {name}", f"sizeof({name})"
        for field in field_names(body):
            if field != "reserved":
                yield f"offset {name}.{field}", f"offsetof({name}, {field})"


def actual_abi(build: Build) -> list[str]:
    prints = "".join(f'printf("{fact} %d\\n", (int){value});\n' for fact, value in layout_facts())
    with tempfile.TemporaryDirectory() as folder:
        compile_program(build, "#include <diag/diag.h>\n#include <diag/terminal.h>\n"
                        f"int main(void) {{\n{prints}}}\n", f"{folder}/main")
        layout = run(f"{folder}/main").splitlines()
    exports = [symbol.name for symbol in symbols("--dynamic", build.shared) if symbol.is_export]
    return [*(f"function {name}" for name in sorted(exports)), *layout]


def check_abi(build: Build) -> Iterator[str]:
    actual = set(actual_abi(build))
    listed = {line for line in ABI_LIST.read_text("utf-8").splitlines() if not line.startswith("#")}
    exported = {line.split()[1] for line in actual if line.startswith("function ")}
    for name in sorted(exported ^ set(declared_functions())):
        yield f"{name} is only one of exported and declared"
    for line in sorted(listed - actual):
        yield f"this no longer holds, which breaks programs: {line}"
    for line in sorted(actual - listed):
        yield f"this is new; if it is meant, build the target update_abi: {line}"


def update_abi(build: Build) -> Iterator[str]:
    heading = "# What programs rely on, with 64-bit pointers. A release may only add lines."
    ABI_LIST.write_text("\n".join([heading, *actual_abi(build), ""]), "utf-8")
    yield from ()


CHECKS: dict[str, Callable[[Build], Iterator[str]]] = {
    "layers": check_layers, "outputs": check_outputs, "calls": check_calls, "cycles": check_cycles,
    "imports": check_imports, "globals": check_globals, "names": check_names,
    "optional": check_optional, "unused": check_unused, "headers": check_headers,
    "reference": check_reference, "abi": check_abi, "update_abi": update_abi,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=CHECKS)
    parser.add_argument("--cc", default="cc")
    parser.add_argument("--cxx", default="", help="without it, nothing is compiled as C++")
    parser.add_argument("--static", required=True, help="the path of libdiag.a")
    parser.add_argument("--shared", required=True, help="the path of libdiag.so")
    given = parser.parse_args()
    breaches = list(CHECKS[given.check](Build(given.cc, given.cxx, given.static, given.shared)))
    if breaches:
        sys.exit("\n".join(breaches))


if __name__ == "__main__":
    main()
