#!/bin/sh
# scripts/check-layers takes a sound tree, and refuses each kind of wrong include.
set -eu
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
mkdir -p "$tree/include/bricks" "$tree/src/train"
echo 'void bk_learn(void);' >"$tree/include/bricks/train.h"
printf '#include "cell/rule.h"\n#include <stdio.h>\nvoid bk_learn(void) {}\n' >"$tree/src/train/a.c"
scripts/check-layers "$tree"

refused() {
    mkdir -p "$(dirname "$tree/$1")"
    echo "#include $2" >"$tree/$1"
    if scripts/check-layers "$tree" 2>"$tree/said" || ! grep -q "^$1:1: .*$3" "$tree/said"; then
        echo "check-layers let $1 include $2" >&2
        exit 1
    fi
    rm "$tree/$1"
}
refused src/nca/a.c '"train/pool.h"' 'not below'
refused src/nca/a.c '<bricks/train.h>' 'not below'
refused src/kernel/a.c '"shape/shape.h"' 'not below'
refused src/shape/a.c '"../nca/run.h"' 'not below'
refused src/cell/a.c '<stdlib.h>' freestanding
refused src/novel/a.c '<stdint.h>' 'no layer'
refused include/bricks/a.h '"os/file.h"' private
