#!/usr/bin/env bash
# Compares CUDA, the simulator and the interpreter, on the fixtures and on generated programs, and lists each program
# on which they disagree. For each instruction of PTX it then counts the programs that have it, and those of them on which
# the devices differ. It needs only the binary and NVIDIA's driver, and fails if the two devices differ.
# Usage: check-gpu.sh [BINARY [PROGRAMS [FIXTURE...]]]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
hunt=${1:-$root/target/release/mlir-hunt}
count=${2:-3000}
shopt -s nullglob
fixtures=("${@:3}")
((${#fixtures[@]})) || fixtures=("$root"/corpus/programs/{gpu,nvvm}-*.mlir "$root"/tests/programs/gpu-{defined*,matrices}.mlir)
# Each worker keeps a context on the GPU.
jobs=$(($(nproc) < 8 ? $(nproc) : 8))

"$hunt" doctor | grep CUDA | grep '^ok' || { "$hunt" doctor | grep CUDA >&2; exit 4; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# compare ROUTE FILE...: prints the name and the two verdicts of each program, with tabs between them.
compare() {
  local device flags=(--route "$1")
  [[ $1 ]] || flags=()
  for device in cuda sim; do
    { "$hunt" check --device "$device" -j "$jobs" "${flags[@]}" "${@:2}" || (($? == 1 || $? == 3)); } | grep -v '^ ' >"$scratch/$device"
  done
  paste "$scratch/cuda" "$scratch/sim" | sed -E 's/^(.*\.mlir(:[0-9]+)?): (.*)\t.*\.mlir(:[0-9]+)?: /\1\t\3\t/' |
    tee "$scratch/compared"
  # Each program is run once more, by itself, for its PTX.
  # shellcheck disable=SC2016
  awk -F '\t' '$2 !~ /^unsupported/ && $3 !~ /^unsupported/ { sub(/:[0-9]+$/, "", $1); differs[$1] += $2 != $3 }
    END { for (file in differs) printf "%d %s%c", (differs[file] > 0), file, 0 }' "$scratch/compared" |
    xargs -0 -r -P "$jobs" -I {} bash -c 'instructions_of "$@"' - {} "${flags[@]}" >>"$scratch/instructions"
}

# instructions_of 'DIFFERS FILE' FLAG...: prints each instruction that the program has, and whether the devices differ on it.
instructions_of() {
  local folder
  folder=$(mktemp -d -p "$scratch")
  MLIR_HUNT_PTX_FOLDER=$folder "$hunt" check --device sim --schedules 1 "${@:2}" "${1#* }" >/dev/null 2>&1 || true
  find "$folder" -name '*.ptx' -exec sed -nE 's/^[[:space:]]*(@!?%?[[:alnum:]]+[[:space:]]+)?([a-z][[:alnum:]_.:]*)([[:space:]].*|;)$/\2/p' {} + |
    sort -u | sed "s/\$/ ${1%% *}/"
}
export -f instructions_of
export hunt scratch

{
  ((${#fixtures[@]} == 0)) || compare '' "${fixtures[@]}"
  for share in gpu:4 gpu-parallel:1 gpu-async:1 gpu-wmma:1 gpu-nvgpu:2 gpu-matmul:1; do
    route=${share%:*}
    mkdir "$scratch/$route"
    # shellcheck disable=SC2016
    seq $(((count * ${share#*:} + 9) / 10)) |
      xargs -P "$jobs" -n 1 bash -c '"$0" generate --route "$1" --seed "$3" >"$2/$1/$3.mlir"' "$hunt" "$route" "$scratch"
    compare "$route" "$scratch/$route"/*.mlir |
      sed -E "s|^[^\t]*/([0-9]+)\.mlir|generate --route $route --seed \1|"
  done
} >"$scratch/verdicts"

printf '%-80s %8s %8s\n' instruction programs differ
awk '{ all[$1]++; differ[$1] += $2 } END { for (name in all) printf "%-80s %8d %8d\n", name, all[name], differ[name] }' "$scratch/instructions" | sort

awk -F '\t' '
  $2 != $3 && ($2 ~ /^unsupported/ || $3 ~ /^unsupported/) { print "unjudged  " $1 ": on CUDA " $2 "; simulated " $3; unjudged++; next }
  $2 != $3 { print "DIFFERS   " $1 ": on CUDA " $2 "; simulated " $3; differ++; next }
  $2 != "ok" { print "both      " $1 ": " $2; both++ }
  END {
    printf "%d programs: the devices differ on %d, one cannot run %d, and both give another verdict than ok on %d\n", NR, differ, unjudged, both
    exit differ > 0
  }' "$scratch/verdicts"
