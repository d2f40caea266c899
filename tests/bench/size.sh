#!/bin/sh
# Prints how much libdiag adds to a small, static, stripped program.
# usage: size.sh COMPILER WORK-FOLDER
set -eu
compiler=$1 work=$2
root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$work"

cat >"$work/hello.c" <<'END'
#include <stdio.h>
int main(int argc, char **argv) { return fprintf(stderr, "%s %d\n", argv[0], argc) < 0; }
END
cat >"$work/one_error.c" <<'END'
#include <diag/diag.h>
int main(void) {
    diag_engine *engine = diag_engine_new(NULL);
    diag_fail(engine, diag_span(diag_source_add(engine, "a", "b", 1), 0, 1), "bad");
    diag_engine_free(engine);
    return 1;
}
END

# Links its arguments into a program, and prints the program's size in bytes.
linked_size() {
    "$compiler" -O2 -static -s -Wl,--gc-sections -I"$root/include" "$@" -o "$work/program"
    wc -c <"$work/program"
}

hello=$(linked_size "$work/hello.c")
for type in Release MinSizeRel; do
    cmake -S "$root" -B "$work/$type" -DCMAKE_BUILD_TYPE=$type -DCMAKE_C_COMPILER="$compiler" \
        -DBUILD_TESTING=OFF -DDIAG_EXAMPLES=OFF >/dev/null
    cmake --build "$work/$type" --target diag_static >/dev/null
    for program in "$work/one_error.c" "$root/examples/first.c"; do
        size=$(linked_size "$program" "$work/$type/src/libdiag.a")
        printf '%-12s with a %-10s library adds %3d KB\n' "${program##*/}" $type $(((size - hello + 500) / 1000))
    done
done
