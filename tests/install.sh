#!/bin/bash
# Installs from a clone of the last commit, as files and as a Debian package, and uses each outside
# the checkout.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "$0: line $LINENO failed" >&2' ERR
set -E
unset MAKEFLAGS MAKELEVEL PYTHONPATH

# The optimiser changes nothing here, and would take most of the time.
build() {
    make -C "$scratch/clone" CFLAGS=-O0 "$@" >"$scratch/log" 2>&1 || { cat "$scratch/log" && false; }
}

offers() {
    trap - ERR # it runs in a subshell, and a word that is no command is no failure
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _bricks
    echo "${COMPREPLY[*]}"
}

use() {
    local root=$1 bricks=$1/bin/bricks
    "$bricks" shape generate --class table --count 1 -o table.npy &>/dev/null
    "$bricks" classify table.npy --json --steps 30 --picture table.png | grep -q '"class": "table"'
    "$bricks" train -o rule.safetensors --updates 1 --hidden 4 --steps 2 --json 2>/dev/null |
        grep -q '"updates": 1'
    rm -rf site && "$bricks" play --export site >/dev/null
    [ -s site/engine.wasm ]
    PYTHONPATH=$(echo "$root"/lib/python3*/*-packages) /usr/bin/python3 -B -c '
import bricks
assert bricks.Run(bricks.load_shape("table.npy")).step(30).verdict.name == "table"'
}

use_the_library() {
    local root=$1 flags
    export PKG_CONFIG_PATH=$root/lib/pkgconfig
    eval "flags=($(pkg-config --cflags --libs bricks))"
    cc "$root/share/doc/bricks/examples/classify.c" "${flags[@]}" -o shared
    LD_LIBRARY_PATH=$root/lib ./shared | grep 'say table' >/dev/null
    eval "flags=($(pkg-config --static --cflags --libs bricks | sed 's/-lbricks/-l:libbricks.a/'))"
    cc "$root/share/doc/bricks/examples/classify.c" "${flags[@]}" -o static
    ./static | grep 'say table' >/dev/null
    [ "bricks $(pkg-config --modversion bricks)" = "$("$root/bin/bricks" --version)" ]

    { nm -Dj --defined-only "$root/lib/libbricks.so" && nm -gj --defined-only "$root/lib/libbricks.a"; } >names
    if grep -v '^bk_' names; then false; fi
    for header in "$root"/include/bricks/*.h; do
        cc -std=c11 -pedantic-errors -fsyntax-only -I "$root/include" -include "$header" -x c - <<<'int n;'
    done
}

use_the_help() {
    grep -q '^\.SS bricks shape convert IN OUT$' "$1/share/man/man1/bricks.1"
    # shellcheck source=/dev/null
    source "$1/share/bash-completion/completions/bricks"
    [ "$(offers bricks cla)" = classify ]
    [ "$(offers bricks shape con)" = convert ]
    [ "$(offers bricks train data.npz --rec)" = --recipe ]
    [ "$(offers bricks train --recipe '')" = 'robust paper' ]
    [ "$(offers bricks train -o '')" = '' ]
}

cd "$scratch"
git clone -q "file://$repository" clone
prefix="$scratch/a prefix"
build install PREFIX="$prefix"
build deb
dpkg-deb -x clone/build/bricks_*.deb unpacked
dpkg-deb -f clone/build/bricks_*.deb Depends | grep -q libjansson

mv clone elsewhere
use "$prefix"
use unpacked/usr
use_the_library "$prefix"
if [ "$(uname -m)" = x86_64 ] && ldd "$prefix/bin/bricks" | grep 'assimp\|cairo\|curl'; then false; fi
use_the_help "$prefix"

mv elsewhere clone
build uninstall PREFIX="$prefix"
[ -z "$(find "$prefix" ! -type d)" ]
echo "install: from a clone and from the .deb, Bricks runs outside the checkout"
