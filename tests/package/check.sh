#!/bin/sh
# usage: check.sh WAY SOURCE BUILD, with the environment that CMakeLists.txt sets.
set -eux
way=$1 source=$2 build=$3
consumer=$source/tests/package/consumer
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

prints_the_error() {
    "$@" 2>printed || [ $? -eq 1 ] # examples/first.c exits with 1 after its error
    grep "app.conf:1:10: error: unknown colour 'gren'" printed
    grep "did you mean 'green'" printed
}

# Builds the consumer in C, and in C++ if there is a compiler, and runs it.
consume() {
    "$CMAKE" -S "$consumer" -B consumer "$@"
    "$CMAKE" --build consumer
    prints_the_error consumer/in_c
    [ -z "$CXX" ] || prints_the_error consumer/in_cxx
    [ -z "$CXX" ] || prints_the_error consumer/with_streams
}

# consume_package PREFIX WANTED-VERSION
consume_package() {
    consume -DCMAKE_PREFIX_PATH="$1" -DWANTED_VERSION="$2"
    grep -F "diag_DIR:PATH=$1/" consumer/CMakeCache.txt
    prints_the_error consumer/with_shared
    rm "$1/$LIBDIR"/libdiag.*
    prints_the_error consumer/with_static
    if consumer/with_shared; then exit 1; fi
}

consume_source() {
    consume "$@"
    "$CMAKE" --install consumer --prefix parent
    [ ! -e parent ]
}

# Installs, then moves the tree, so that a path which names the prefix fails.
install_and_move() {
    # Naming the component keeps the install_manifest.txt of a real installation.
    DESTDIR= "$CMAKE" --install "$build" --prefix "$work/first" --component Unspecified
    mv first moved
    [ -f "moved/$LIBDIR/libdiag.a" ]
    [ "$(uname)" != Linux ] || [ -f "moved/$LIBDIR/libdiag.so.${VERSION%%.*}" ]
}

case $way in
joined)
    "$CMAKE" -DOUTPUT=vendor -P "$source/src/join.cmake"
    mv vendor/diag/terminal.h vendor/diag/diag.hpp .
    $CC ${WARNINGS-} -c vendor/diag/diag.c
    $CC ${WARNINGS-} -Ivendor "$source/examples/first.c" diag.o -o in_c
    prints_the_error ./in_c
    mv terminal.h diag.hpp vendor/diag
    if [ -n "$CXX" ]; then
        $CXX ${WARNINGS-} -Ivendor "$consumer/main.cpp" diag.o -o in_cxx
        prints_the_error ./in_cxx
        $CXX ${WARNINGS-} -std=c++17 -Ivendor "$consumer/streams.cpp" diag.o -o with_streams
        prints_the_error ./with_streams
    fi
    ;;
sources)
    $CC -I"$source/include" -I"$source/src" "$source/examples/first.c" "$source"/src/*/*.c -o in_c
    prints_the_error ./in_c
    ;;
installed)
    install_and_move
    consume_package "$work/moved" "$VERSION"
    ;;
archive)
    "$CPACK" --config "$build/CPackConfig.cmake" -B "$work/packed"
    "$CMAKE" -E tar xf packed/libdiag-"$VERSION"-*.tar.gz
    mv libdiag-* unpacked
    consume_package "$work/unpacked" 0.1 # a project that asks for the first release still works
    ;;
pkg_config)
    install_and_move
    export PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR="$work/moved/$LIBDIR/pkgconfig"
    pkg-config --exact-version="$VERSION" diag
    flags="$(pkg-config --cflags --libs diag) -Wl,-rpath,$work/moved/$LIBDIR"
    $CC "$source/examples/first.c" $flags -o in_c
    prints_the_error ./in_c
    if [ -n "$CXX" ]; then
        $CXX "$consumer/main.cpp" $flags -o in_cxx
        prints_the_error ./in_cxx
    fi
    ;;
subdirectory)
    consume_source -DFROM_FOLDER="$source"
    ;;
git)
    # A repository of its own, because the source tree may be no checkout, or have changes.
    unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
    export GIT_CONFIG_GLOBAL=/dev/null
    git init -q repository
    (cd "$source" && cp -R CMakeLists.txt LICENSE examples include src tests "$work/repository")
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test@example.invalid commit -q -m Copy
    git -C repository tag tested
    consume_source -DFROM_URL="file://$work/repository" -DBUILD_SHARED_LIBS=ON
    ;;
*)
    exit 2
    ;;
esac
