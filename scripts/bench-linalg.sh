#!/usr/bin/env bash
# The time of `interpret` on a matmul, against that of its compiled loops, and on a small transformer.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
TIMEFORMAT='%3U %3S'

# seconds COMMAND...: its least CPU time in five runs.
seconds() {
  for _ in 1 2 3 4 5; do { time "$@" >"$scratch/output"; } 2>&1; done | awk '{ print $1 + $2 }' | sort -g | head -1
}

# matmul COUNT: multiplies two matrices of small whole numbers so many times, and prints an element.
matmul() {
  local t='tensor<256x256xf32>'
  cat <<EOF
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant $1 : index
  %empty = tensor.empty() : $t
  %a = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%empty : $t) {
  ^bb0(%unused: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %mixed = arith.xori %i, %j : index
    %small = arith.index_cast %mixed : index to i4
    %number = arith.sitofp %small : i4 to f32
    linalg.yield %number : f32
  } -> $t
  %c = scf.for %n = %c0 to %count step %c1 iter_args(%sum = %a) -> $t {
    %next = linalg.matmul ins(%a, %a : $t, $t) outs(%sum : $t) -> $t
    scf.yield %next : $t
  }
  %x = tensor.extract %c[%c1, %c1] : $t
  vector.print %x : f32
  return
}
EOF
}

# compiled COUNT
compiled() {
  matmul "$1" | mlir-opt --one-shot-bufferize --convert-linalg-to-loops --convert-scf-to-cf --convert-vector-to-llvm \
    --convert-to-llvm --reconcile-unrealized-casts >"$scratch/lowered.mlir"
  seconds mlir-runner -O3 --entry-point-result=void --shared-libs="$libraries/libmlir_c_runner_utils.so" "$scratch/lowered.mlir"
}

# Compiling is taken out of the one side, and nothing out of the other.
many=$(compiled 21) one=$(compiled 1) printed=$(<"$scratch/output")
matmul 1 >"$scratch/matmul.mlir"
interpreted=$(seconds "$hunt" interpret "$scratch/matmul.mlir")
[[ $(<"$scratch/output") == "$printed" ]]
awk -v all="$interpreted" -v many="$many" -v one="$one" 'BEGIN { loops = (many - one) / 20
  printf "matmul 256x256x256: interpreted %.3f s, compiled %.3f s, ratio %.1f\n", all, loops, all / loops }'

# product RESULT LEFT RIGHT M K N
product() {
  echo "%$1.zero = arith.constant dense<0.0> : tensor<$4x$6xf32>
%$1 = linalg.matmul ins(%$2, %$3 : tensor<$4x$5xf32>, tensor<$5x$6xf32>) outs(%$1.zero : tensor<$4x$6xf32>) -> tensor<$4x$6xf32>"
}

# weights NAME ROWS COLUMNS
weights() {
  echo "%$1 = arith.constant dense_resource<$1> : tensor<$2x$3xf32>"
  printf '%s: "0x04000000%s"\n' "$1" "$(head -c $((4 * $2 * $3)) /dev/urandom | tr '\0-\377' '[\74*128][\275*]' | basenc --base16 --wrap=0)" \
    >>"$scratch/blobs"
}

# project RESULT INPUT K N
project() {
  weights "$1.weights" "$3" "$4"
  product "$1" "$2" "$1.weights" 128 "$3" "$4"
}

# layer NUMBER: attention and a feed-forward block, on 128 tokens of width 256.
layer() {
  local x="x$1" t='tensor<128x256xf32>' scores='tensor<128x128xf32>'
  for name in q k v; do project "$x.$name" "$x" 256 256; done
  echo "%$x.room = tensor.empty() : tensor<256x128xf32>
%$x.kt = linalg.transpose ins(%$x.k : $t) outs(%$x.room : tensor<256x128xf32>) permutation = [1, 0]"
  product "$x.scores" "$x.q" "$x.kt" 128 256 128
  echo "%$x.shares = linalg.softmax dimension(1) ins(%$x.scores : $scores) outs(%$x.scores : $scores) -> $scores"
  product "$x.mixed" "$x.shares" "$x.v" 128 128 256
  project "$x.out" "$x.mixed" 256 256
  echo "%$x.sum = linalg.add ins(%$x, %$x.out : $t, $t) outs(%$x : $t) -> $t"
  project "$x.wide" "$x.sum" 256 1024
  echo "%$x.active = arith.maximumf %$x.wide, %$x.wide.zero : tensor<128x1024xf32>"
  project "$x.narrow" "$x.active" 1024 256
  echo "%x$(($1 + 1)) = linalg.add ins(%$x.sum, %$x.narrow : $t, $t) outs(%$x : $t) -> $t"
}

{
  echo 'func.func @main() {'
  weights x0 128 256
  for number in 0 1 2 3; do layer "$number"; done
  echo "return } {-# dialect_resources: { builtin: { $(paste -sd, "$scratch/blobs") } } #-}"
} >"$scratch/model.mlir"
"$hunt" interpret "$scratch/model.mlir"
echo "transformer of 4 layers: interpreted $(seconds "$hunt" interpret "$scratch/model.mlir") s"
