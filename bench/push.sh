#!/bin/sh
# push.sh [BRICKS]: times a push to 200 virtual bricks that each take 200 ms over it: one by one,
# all at once, and all at once while five hang and five die halfway. It takes about a minute.
set -eu
bricks=$(realpath "${1:-$(dirname "$0")/../build/bricks}")
folder=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; wait; rm -r "$folder"' EXIT
cd "$folder"

for layer in 1 2; do
    echo "layer $layer"
    yes '##########' | head -10
done >slab.txt
"$bricks" model convert other.safetensors --int8 --seed 1 >/dev/null

# push TITLE SERVE-OPTIONS PUSH-OPTIONS
push() {
    rm -f served.txt
    # shellcheck disable=SC2086 # the options are several words
    "$bricks" fleet serve slab.txt --lag 0.2 $2 >serve.log 2>&1 &
    server=$!
    until [ -s served.txt ]; do
        kill -0 "$server" || { cat serve.log && exit 1; }
        sleep 0.1
    done
    printf '%-34s' "$1"
    # shellcheck disable=SC2086
    "$bricks" fleet push model other.safetensors -b served.txt $3 2>/dev/null | sed -n '1s/ These.*//;1p'
    "$bricks" fleet status -b served.txt 2>/dev/null | sed -n 's/^Model: */    models held: /p'
    kill "$server"
    wait "$server"
    server=
}

push 'one by one' '' '--parallel 1'
push 'all at once' '' ''
push 'with 5 hanging and 5 dying' '--hang 5 --die 5' '--timeout 2 --retries 0'
