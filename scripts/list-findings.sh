#!/usr/bin/env bash
# Writes docs/findings.md from the cases in corpus/findings and corpus/main, and from their verdicts on 22.1.8 and on main.
# It also adds the cases to the known lists in corpus/known, which the next build takes in.
# A case begins with the comments `check:` (flags), `area:`, `cause:` or `debatable:`, and perhaps `reported:` (a link).
# `taken-for:` names the cases that a hunt cannot tell it from.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
install_packages jq
main=$(scripts/wheel.sh flydsl)

# Writes what is known of one case, as JSON.
examine() {
  local case=$1 flags linked=null on_main
  read -ra flags < <(sed -n '1s|^// check: ||p' "$case")
  [[ $case == corpus/main/* ]] || linked=$("$hunt" check --json "$case" "${flags[@]}" 2>/dev/null || true)
  on_main=$("$hunt" check --json "$case" "${flags[@]}" --toolchain "$main" 2>/dev/null || true)
  jq --raw-input --slurp --arg file "$case" --argjson linked "$linked" --argjson main "$on_main" '
    ([capture("(?m)^// (?<key>area|cause|debatable|reported): (?<value>.*)$"; "g")] | from_entries) + {$file, $linked, $main, text: .}
  ' "$case" >"$scratch/$(basename "$case").json"
}
export -f examine
export hunt main scratch
"$hunt" doctor --toolchain "$main" >/dev/null
# shellcheck disable=SC2016
printf '%s\0' corpus/{findings,main}/*.mlir | xargs --null --max-args=1 --max-procs="$(nproc)" bash -c 'examine "$0"'
jq --slurp --raw-output --from-file scripts/findings-page.jq "$scratch"/*.json >"$scratch/page"
cp "$scratch/page" docs/findings.md

# add_to_list NAME VERDICT COMPILER
add_to_list() {
  jq --slurp --raw-output --arg verdict "$2" --arg compiler "$3" --rawfile list "corpus/known/$1.txt" \
    --from-file scripts/known-entries.jq "$scratch"/*.json >"$scratch/entries"
  "$hunt" known "corpus/known/$1.txt" "$scratch/entries" >"$scratch/list"
  cp "$scratch/list" "corpus/known/$1.txt"
}
add_to_list mlir-22.1.8 linked 'MLIR 22.1.8'
add_to_list mlir-main main 'MLIR main'
