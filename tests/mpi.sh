#!/bin/sh
# mpi.sh BRICKS: any number of ranks trains the same model, also across a kill.
set -eu
bricks=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader \
    OMPI_MCA_pml=ob1 OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_rmaps_base_oversubscribe=1 \
    OMPI_MCA_mpi_yield_when_idle=1

fail() {
    cat log
    echo "mpi: $1" >&2
    exit 1
}

train() {
    ranks=$1
    shift
    mpirun -n "$ranks" "$bricks" train shapes.npz --hidden 12 --batch 6 --threads 1 "$@" >out 2>log
}

"$bricks" shape generate --count 14 -o shapes.npz >log 2>&1
for task in classify repair; do
    train 1 --task $task -o one --updates 40 || fail "one rank failed to $task"
    train 3 --task $task -o many --updates 20 --json || fail "three ranks failed to $task"
    [ "$(wc -l <out)" = 1 ] || fail "three ranks did not print one result"
    train 2 -o many --updates 40 --resume || fail "two ranks failed to resume"
    cmp -s one many || fail "the ranks changed the model to $task"
done

train 2 -o killed --minutes 5 --save-every 0 &
while [ ! -f killed.checkpoint ] && kill -0 $! 2>/dev/null; do sleep 0.05; done
pkill -KILL -n -f "^$bricks train .* -o killed" || fail "no rank was left to kill"
! wait $! || fail "the job outlived a rank"
train 3 -o killed --minutes 0.002 --resume --json || fail "a killed job did not resume"
updates=$(sed 's/.*"updates": \([0-9]*\).*/\1/' out)
train 1 -o whole --updates "$updates"
cmp -s whole killed || fail "a killed job ended elsewhere than a whole one"

! train 2 -o few --batch 1 || fail "two ranks shared a batch of one"
grep -q 'need a batch' log || fail "the refusal does not name the batch"
echo "mpi: one, two and three ranks train the same models"
