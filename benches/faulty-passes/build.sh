#!/usr/bin/env bash
# Builds one half of the faulty passes as a plugin, for the MLIR whose llvm-config is on PATH.
set -euo pipefail

if [[ $# -ne 2 || ! $1 =~ ^(tuned|unseen)$ ]]; then
  echo "usage: $0 tuned|unseen OUT.so" >&2
  exit 2
fi
here=$(dirname "$0")
include=$(llvm-config --includedir)
if [[ ! -f $include/mlir/Tools/Plugins/PassPlugin.h ]]; then
  echo "$include lacks MLIR's plugin headers: put the llvm-config of MLIR 22 first on PATH" >&2
  exit 1
fi
flags=(-std=c++17 -O0 -shared -fPIC -fno-exceptions)
if [[ $(llvm-config --has-rtti) == NO ]]; then
  flags+=(-fno-rtti)
fi
"${CXX:-g++}" "${flags[@]}" -isystem "$include" "$here/$1"/*.cpp -o "$2"
