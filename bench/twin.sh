#!/bin/sh
# twin.sh SHAPE...: when each shape settles on the twin, for docs/twin.md. Each file is named after
# its class, as guitar.npy is. Run it from the project's root, after make.
set -eu

twin() {
    build/bricks twin "$@" --json 2>/dev/null | tr -d '",{}' | tr -s ' \n' ' '
    echo
}

# Reads runs, and prints how many ended with every brick right, and when they settled.
summarise() {
    awk -v class="$1" '{
        for (i = 1; i < NF; i++) field[$i] = $(i + 1)
        print field["settled_seconds:"], field["class:"] == class && field["agreement:"] == 1,
            field["frames_sent:"], field["frames_undetected:"]
    }' | sort -g | awk -v name="$1: $2" '
        { time[NR] = $1; right += $2; sent += $3; wrong += $4 }
        END {
            printf "%s: %d of %d right, settled at %.2f s (median), %.2f s (latest); ", name, right,
                NR, time[int((NR + 1) / 2)], time[NR]
            printf "%d of %.0f frames accepted though wrong\n", wrong, sent
        }'
}

rough() {
    twin "$@" --level frame --bit-errors 0.001 --drift 500
}

for shape in "$@"; do
    class=$(basename "${shape%.*}")
    twin "$shape" | summarise "$class" "together"
    for seed in $(seq 40); do
        twin "$shape" --level frame --stagger 0.1 --seed "$seed"
    done | summarise "$class" "0.1 s stagger"
    for seed in $(seq 40); do
        rough "$shape" --stagger 2 --seed "$seed"
    done | summarise "$class" "rough"
    rough "$shape" --stagger 2 --seconds 3600 | summarise "$class" "rough, an hour"
done
