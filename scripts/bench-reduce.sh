#!/usr/bin/env bash
# Reduces each case in corpus/reduce with mlir-hunt and with the peers that are on PATH. All get one job and one time limit.
# Usage: [CASES='iree-*'] bench-reduce.sh [SECONDS [TOOL...]]
# A case has an input.mlir, or an input.sh that prints it. The start of its name says which compiler reads it.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
install_packages xz-utils
limit=${1:-120}
tools=("${@:2}")
((${#tools[@]})) || tools=(mlir-hunt mlir-reduce iree-reduce cvise shrinkray)
iree=$(scripts/wheel.sh iree-base-compiler)/iree/compiler/_mlir_libs
torch=$(scripts/wheel.sh torch-mlir)/torch_mlir/_mlir_libs
PATH=$(dirname "$hunt"):$iree:$torch:$PATH:$scratch

# IREE's wheel has iree-reduce in its library, but no program that calls it.
cc -x c - -o "$scratch/iree-reduce" -L "$iree" -lIREECompiler -Wl,-rpath,"$iree" <<'END'
int ireeReduceRunMain(int, char **);
int main(int count, char **arguments) { return ireeReduceRunMain(count, arguments); }
END

# Prints nothing for a case that no compiler reads.
reader_of() {
  case $1 in
    iree-*) echo iree-opt ;;
    torch-*) echo torch-mlir-opt ;;
    parser-*) ;;
    *) echo mlir-opt ;;
  esac
}

# Whether the tool is made for the files of this reader.
suits() {
  case $1 in
    mlir-reduce) [[ $2 == mlir-opt ]] ;;
    iree-reduce) [[ $2 == iree-opt ]] ;;
  esac
}

# In ops without the module itself, or else in bytes.
size_of() {
  if [[ ! -f $1 ]]; then
    echo -
  elif [[ -z $reader ]]; then
    echo "$(wc -c <"$1") bytes"
  else
    echo $(($("$reader" --mlir-print-op-generic "$1" | grep -cE '^ *(%[^=]*= )?"[a-z_]+\.') - 1))
  fi
}

# Every tool is measured by what it hands to the script, which exits with 2 on a file that does not verify.
write_scripts() {
  cat >test.sh <<END
#!/usr/bin/env bash
file=\${1:-input.mlir}
$(printf %q "$1/interesting.sh") "\$file"
status=\$?
echo \$status >>$(printf %q "$PWD/statuses")
best=$(printf %q "$PWD/best.mlir")
if ((status == 0 && \$(wc -c <"\$file") <= \$(wc -c <"\$best"))); then cp "\$file" "\$best"; fi
exit \$status
END
  printf '#!/usr/bin/env bash\n! %q "$@"\n' "$PWD/test.sh" >inverted.sh
  chmod +x test.sh inverted.sh
}

reduce_with() {
  local command
  case $1 in
    mlir-hunt)
      command=(reduce test.sh input.mlir)
      [[ ${reader:-mlir-opt} == mlir-opt ]] || command+=(--opt-tool "$reader")
      ;;
    iree-reduce) command=("$PWD/test.sh" input.mlir -o result.mlir) ;;
    mlir-reduce) command=(input.mlir --reduction-tree="traversal-mode=0 test=$PWD/inverted.sh") ;;
    cvise) command=(--not-c --n 1 test.sh input.mlir) ;;
    shrinkray) command=(--parallelism 1 --ui basic --input-type arg --formatter none --no-history --no-llm ./test.sh input.mlir) ;;
    *) fail "no reducer is known by the name $1" ;;
  esac
  TMPDIR=$PWD timeout --kill-after 5 "$limit" "$1" "${command[@]}" </dev/null >log 2>&1 || true
}

echo "| case | ops | known answer | tool | ops left | script calls | invalid | seconds |"
echo "|---|---|---|---|---|---|---|---|"
for case in "$PWD"/corpus/reduce/*; do
  name=$(basename "$case")
  # shellcheck disable=SC2053 # It is a pattern.
  [[ $name == ${CASES:-*} ]] || continue
  reader=$(reader_of "$name")
  input=$scratch/$name.mlir
  if [[ -f $case/input.sh ]]; then "$case/input.sh"; else xz --decompress --force --stdout "$case"/input.mlir*; fi >"$input"
  "$case/interesting.sh" "$input" || fail "$name does not show its fault"
  for tool in "${tools[@]}"; do
    if ! command -v "$tool" >/dev/null || ! suits "$tool" "$reader"; then continue; fi
    cd "$(mktemp -d -p "$scratch")"
    tee best.mlir <"$input" >input.mlir
    touch statuses
    write_scripts "$case"
    SECONDS=0
    reduce_with "$tool"
    took=$SECONDS
    echo "| $name | $(size_of "$input") | $(size_of "$case/minimal.mlir") | $tool | $(size_of best.mlir)" \
      "| $(wc -l <statuses) | $(grep -cx 2 statuses || true) | $took |"
  done
done
