#!/usr/bin/env bash
# Has NVIDIA's assembler take the PTX of generated programs, and lists each module that it refuses. It needs no GPU.
# Usage: check-ptxas.sh [BINARY [PROGRAMS_FOR_EACH_ROUTE]]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
hunt=${1:-$root/target/release/mlir-hunt}
count=${2:-200}
ptxas=$("$root/scripts/wheel.sh" nvidia-cuda-nvcc-cu12)/nvidia/cuda_nvcc/bin/ptxas
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
shopt -s nullglob

modules=0 refused=0
for route in gpu gpu-parallel gpu-wmma gpu-nvgpu gpu-matmul acc-gpu; do
  for seed in $(seq "$count"); do
    folder=$scratch/$route-$seed
    mkdir "$folder"
    "$hunt" generate --route "$route" --seed "$seed" --ops 60 >"$folder/program.mlir"
    # Only a run that goes well counts: a fault of the compiler may make any PTX.
    MLIR_HUNT_PTX_FOLDER=$folder "$hunt" check --route "$route" --device sim --schedules 1 "$folder/program.mlir" >/dev/null 2>&1 || continue
    for module in "$folder"/*.ptx; do
      modules=$((modules + 1))
      if ! "$ptxas" -O0 -arch "$(sed -n 's/^\.target \([a-z_0-9]*\).*/\1/p' "$module")" -o "$folder/cubin" "$module" 2>"$folder/said"; then
        echo "REFUSED   generate --route $route --seed $seed --ops 60: $(head -1 "$folder/said")"
        refused=$((refused + 1))
      fi
    done
  done
done
echo "ptxas takes $((modules - refused)) of $modules modules"
((modules > 0 && refused == 0))
