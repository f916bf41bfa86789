#!/bin/sh
# yardstick.sh PYTHON TORCH_NCA DATA: times Bricks beside the PyTorch yardstick, on two threads.
# Ours are whole commands, so they include validation, checkpoints and writing the model.
set -eu
python=$1 script=$2 data=$3
bricks=${BRICKS:-build/bricks}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

rate() {
    "$@" 2>/dev/null | sed 's/.*"brick_steps_per_s": \([0-9.e+]*\).*/\1/'
}
theirs() {
    rate "$python" "$script" "$data" "$@"
}
ours() {
    rate "$bricks" "$@" --threads 2 --json
}
train() {
    ours train "$data" -o "$work/paper" --recipe paper --batch 10 --steps 90 "$@"
}
# row JOB OURS THEIRS...: against the fastest of theirs
row() {
    job=$1
    shift
    echo "$@" | awk -v job="$job" '{
        for (i = 2; i <= NF; i++) if ($i > best) best = $i
        printf "| %s | %.3g M | %.3g M | %.1f |\n", job, $1 / 1e6, best / 1e6, $1 / best }'
}

echo "| Job | Bricks | PyTorch | Ratio |"
echo "|---|---|---|---|"
row "Training at hidden 128" "$(train --hidden 128 --updates 60)" "$(theirs --hidden 128 --batches 6)"
training=$(train --updates 600)
row "Training" "$training" "$(theirs --batches 60)" "$(theirs --bf16 --batches 60)"
row "Training, against the dense form" "$training" "$(theirs --form dense --batches 2)"

infer() {
    theirs --job infer --steps 600 "$@"
}
"$bricks" train "$data" -o "$work/robust" --hidden 20 --updates 200 >/dev/null 2>&1
"$bricks" model convert "$work/robust" "$work/integer" --int8 >/dev/null
row "fp32 eval" "$(ours eval "$data" --model "$work/paper" --steps 600)" \
    "$(infer --batch 10 --batches 10)" "$(infer --batch 40 --batches 3)"
row "Integer eval" "$(ours eval "$data" --model "$work/integer" --steps 600)" \
    "$(infer --bf16 --batch 10 --batches 10)" "$(infer --bf16 --batch 40 --batches 4)"
