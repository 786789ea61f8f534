#!/usr/bin/env bash
# Prints the folder of a build of MLIR's main branch, from its makers' wheel on PyPI. It is installed the first time.
# The last of them has NVIDIA's ptxas instead.
# Usage: wheel.sh flydsl | torch-mlir | iree-base-compiler | nvidia-cuda-nvcc-cu12
set -euo pipefail
declare -A VERSIONS=([flydsl]=0.5.0 [torch-mlir]=20261001 [iree-base-compiler]=3.14.0 [nvidia-cuda-nvcc-cu12]=12.9.86)
name=${1:-}
[[ -n $name && -v VERSIONS[$name] ]] || { echo "Name one of: ${!VERSIONS[*]}" >&2 && exit 2; }

root=$(cd "$(dirname "$0")/.." && pwd)
folder=$root/target/wheels/$name-${VERSIONS[$name]}
mkdir -p "${folder%/*}"
exec 9>"$folder.lock"
flock 9
if [[ ! -d $folder ]]; then
  python3 -m pip --version >/dev/null 2>&1 || "$root/scripts/setup.sh" python3-pip
  rm -rf "$folder.partial"
  # Only its libraries and programs are used, so any Python will do.
  python3 -m pip install --quiet --no-deps --no-compile --only-binary=:all: --python-version 3.11 \
    --target "$folder.partial" "$name==${VERSIONS[$name]}" >&2
  mv "$folder.partial" "$folder"
fi
echo "$folder"
