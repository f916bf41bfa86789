#!/bin/sh
# scale.sh [THREADS]: whether time and memory grow no faster than the job. It needs GNU time.
set -eu
bricks=$(cd "$(dirname "$0")/.." && pwd)/build/bricks
threads=${1:-$(nproc)}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# timed WHAT COUNT UNIT ARGUMENT...
timed() {
    what=$1 count=$2 unit=$3
    shift 3
    /usr/bin/time -o used -f '%e %U %S %M' "$bricks" "$@" --threads "$threads" --json >said 2>&1 ||
        { cat said && exit 1; }
    awk -v what="$what" -v count="$count" -v unit="$unit" '{
        printf "%-27s %10.1f %s/s, %10.1f a processor second, %4.0f MB\n",
            what, count / $1, unit, count / ($2 + $3), $4 * 1024 / 1e6 }' used
}

echo '#' >brick.txt
for side in 46 100; do
    "$bricks" shape convert brick.txt cube.npy --fit $side >said 2>&1
    count=$((side * side * side))
    timed "classify, $count bricks" $((count * ${STEPS:-60})) brick-steps \
        classify cube.npy --steps "${STEPS:-60}"
done

for shapes in 700 7000; do
    "$bricks" shape generate --count $shapes -o set.npz >said 2>&1
    timed "train, $shapes shapes" "${UPDATES:-300}" updates \
        train set.npz --updates "${UPDATES:-300}" -o rule.safetensors
done
