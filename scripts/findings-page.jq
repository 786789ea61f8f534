# Makes docs/findings.md of what list-findings.sh knows of each case.

def areas: [
  ["async", "async"],
  ["gpu", "gpu"],
  ["gpu-back-ends", "Tensor cores, SPIR-V and OpenMP"],
  ["acc", "acc"],
  ["tensor", "Tensors, `linalg` and vectors"],
  ["sequential", "Sequential code and `scf.parallel`"]
];

def finding: .linked // .main;
def is_silent: finding.kind | IN("wrong-result", "runtime-fault");
def shows_on:
  if .linked == null then "main"
  elif .main.verdict == "finding" and .main.pass == .linked.pass then "both"
  elif .main.verdict == "ok" then "22.1.8"
  else "22.1.8, main?" end;
def count(condition): map(select(condition)) | length;

def checked:
  if finding.verdict != "finding" then error("\(.file) does not show")
  elif (.area | IN(areas[][0]) | not) or (.cause // .debatable) == null then error("\(.file) lacks its area or its cause")
  else . end;

def row: [
  "[\(.file | split("/")[-1] | rtrimstr(".mlir"))](../\(.file))",
  "`\(finding.pass)`",
  finding.kind,
  (finding.rewrite | if . then "`\(gsub("mlir::(\\w+::)?(?=[A-Z])"; ""))`" else "" end),
  shows_on,
  (.cause // "*Debatable.* \(.debatable)") + (.reported | if . then " [Reported](\(.))." else "" end)
] | "| \(join(" | ")) |";

map(checked) | sort_by(finding.pass, .file) | map(select(.cause)) as $real | "# Findings

Use this page to see whether a bug is already known. `scripts/list-findings.sh` writes it from the cases in `corpus/findings` and
`corpus/main`, whose first lines have their flags for `mlir-hunt check`. Main is FlyDSL 0.5.0's build, with assertions.

It lists \($real | length) root causes, of which \($real | count(is_silent)) are wrong results or runtime faults. Another \(count(.debatable)) are debatable and not counted, because
MLIR's documentation may not promise what they need.

| shows on | causes | meaning |
|---|---|---|
| both | \($real | count(shows_on == "both")) | The same pass fails on the case in both, though perhaps in another way. |
| main | \($real | count(shows_on == "main")) | 22.1.8 lacks the pass or the fault, or has no assertion that shows it. |
| 22.1.8 | \($real | count(shows_on == "22.1.8")) | Main gets the case right, so the fault was real. Another case may still show its cause there. |
| 22.1.8, main? | \($real | count(shows_on == "22.1.8, main?")) | Main cannot be judged on the case, or another pass fails. |

The hunt found all without seeds, except `handle-through-branch`, which was written. A cause is one place in MLIR to fix, so the
same mistake in two rewrites counts twice. The grouping and the causes are model-labelled, from the reduced case and the pass's
output. Of the silent ones on main, over half were also compared with MLIR's source, not always of this version. A stored copy
of the public trackers was searched for most silent ones, and \(count(.reported)) link to a thread that seems to have the same cause. A fault without
a link may be known all the same. None was confirmed by fixing MLIR. A hunt cannot tell \(count(.text | contains("// taken-for:"))) of the cases from the
others that their `taken-for` lines name.
",
(areas[] as [$area, $title] |
  "## \($title)\n\n| case | pass | kind | rewrite | shows on | cause |\n|---|---|---|---|---|---|",
  (.[] | select(.area == $area) | row),
  ""),
"## Without a case

These are not counted, because they depend on real threads, uninitialised memory or the processor:

- MLIR's async runtime is torn down while a task that nobody awaits still uses it.
- That runtime deadlocks when a task waits twice for one token.
- `acc-implicit-routine` crashes on a routine whose `bind` name is for another device type.
- With `copy-before-write`, `one-shot-bufferize` asks a call for the state of an analysis that has not run.
- LLVM's x86 back end cannot copy a register that holds a `vector<1xi1>`."
