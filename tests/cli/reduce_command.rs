//! `reduce` with a command as its test, on files that cannot be read, and on programs that must stay defined.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::toolchains::script;
use crate::{Finished, PROGRAM, finish, hunt, in_project, read, upstream_prefix};

const SUMS: &str = "func.func @f(%a: i32, %b: i32) -> i32 {
  %0 = arith.addi %a, %b : i32
  %1 = arith.muli %0, %b : i32
  %2 = arith.xori %1, %a : i32
  return %2 : i32
}
";
const READS_MEMORY: &str = "func.func @main() {
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : i32
  %buffer = memref.alloca() : memref<4xi32>
  memref.store %c7, %buffer[%c2] : memref<4xi32>
  %read = memref.load %buffer[%c2] : memref<4xi32>
  %twice = arith.addi %read, %read : i32
  vector.print %twice : i32
  return
}
";

/// The user's folder, which has `in.mlir`.
struct Desk(TempDir);

impl Desk {
    fn with(input: &str) -> Self {
        let desk = Self(TempDir::with_prefix("a b$").unwrap());
        fs::write(desk.folder().join("in.mlir"), input).unwrap();
        desk
    }

    fn folder(&self) -> &Path {
        self.0.path()
    }

    /// `line` is split at blanks, and a `~` in it is a blank.
    fn reduce(&self, line: &str) -> Finished {
        let temporary = TempDir::with_prefix("c d").unwrap();
        let path = format!("{}:{}", upstream_prefix().join("bin").display(), std::env::var("PATH").unwrap());
        let mut command = Command::new(PROGRAM);
        command.arg("reduce").args(line.split(' ').map(|it| it.replace('~', " "))).current_dir(self.folder());
        let finished = finish(command.env("PATH", path).env("TMPDIR", temporary.path()), b"");
        assert_eq!(fs::read_dir(&temporary).unwrap().count(), 0, "{finished:?}");
        finished
    }
}

fn result(finished: &Finished) -> &str {
    assert_eq!(finished.status, 0, "{finished:?}");
    &finished.out
}

#[test]
fn a_crash_keeps_its_frames_though_another_is_smaller() {
    let desk = Desk::with(&read(in_project("corpus/reduce/acc-data-llvmptr/input.mlir")));
    script(desk.folder(), "compile", "grep -q acc.parallel \"$1\" || kill -SEGV $$\nexec mlir-opt \"$@\"");
    let finished = desk.reduce("in.mlir -- ./compile in.mlir --acc-implicit-data");
    assert!(finished.err.contains("Keeping SIGSEGV in mlir::"), "{finished:?}");
    assert!(result(&finished).contains("acc.parallel") && finished.out.lines().count() < 14, "{finished:?}");
}

#[test]
fn an_error_stays_that_of_its_op_and_a_message_takes_its_place() {
    let desk = Desk::with(SUMS);
    let body = r#"grep -n xori "$1" | sed 's/:.*/: warning: slow/'
grep -noE 'arith\.(muli|xori|constant)' "$1" | sort -t. -k2,2r | grep -v xori |
  sed -E "s/(.*):(.*)/in:\1:1: error: cannot lower '\2' at $(wc -c <"$1") bytes/" | grep . >&2 && exit 1; exit 0"#;
    script(desk.folder(), "compile", body);
    let error = desk.reduce("in.mlir -- ./compile in.mlir");
    assert!(error.err.contains("cannot lower 'arith.muli' at N bytes"), "{error:?}");
    assert!(
        result(&error).contains("muli") && !error.out.contains("xori") && !error.out.contains("func"),
        "{error:?}"
    );
    let warning = desk.reduce("in.mlir --message warning:~slow -- ./compile in.mlir");
    assert!(result(&warning).contains("xori") && !warning.out.contains("muli"), "{warning:?}");
}

#[test]
fn the_file_may_be_named_in_any_way_or_not_at_all_and_no_shell_reads_the_line() {
    let desk = Desk::with(SUMS);
    script(
        desk.folder(),
        "compile",
        "[[ $# == 1 || $# == 4 && $4 == '$(touch stolen)' ]] || exit 0\n! grep -q muli \"${1#--input=}\"",
    );
    let expected = desk.reduce("in.mlir -- ./compile in.mlir >stolen ;touch~stolen $(touch~stolen)");
    assert!(result(&expected).contains("muli") && !expected.out.contains("func"), "{expected:?}");
    for line in [
        "in.mlir -- ./compile --input=./in.mlir",
        "in.mlir -- bash compile -",
        "in.mlir -j3 -- sh -c cat~in.mlir|./compile~-",
        "--test grep --test-arg -q --test-arg muli -- in.mlir",
    ] {
        assert_eq!(result(&desk.reduce(line)), expected.out, "{line}");
    }
    assert!(!desk.folder().join("stolen").exists());
}

#[test]
fn a_command_writes_nothing_of_the_users_and_jobs_do_not_share_its_outputs() {
    let desk = Desk::with(SUMS);
    fs::create_dir(desk.folder().join("build")).unwrap();
    let mine = ["a.out", "log.txt", "build/out.bin", "build/other"].map(|name| desk.folder().join(name));
    mine.iter().for_each(|path| fs::write(path, "mine").unwrap());
    // It fails otherwise if its settings are missing, or if another run has written its files.
    let body = r#"grep -q mine "$4" && mkdir "$6" "$TMPDIR/scratch" || exit 9
for output in a.out "$3" "$4" "$5"; do cat "$1" >"$output"; done
: >"$1"; ! grep -q muli "$3""#;
    script(desk.folder(), "compile", body);
    let other = mine[3].to_str().unwrap().replace(' ', "~");
    let finished =
        desk.reduce(&format!("in.mlir -j3 -- ./compile in.mlir -o build/out.bin log.txt {other} build/new"));
    assert!(result(&finished).contains("muli") && !finished.out.contains("func"), "{finished:?}");
    assert!(mine.iter().all(|path| read(path) == "mine") && !desk.folder().join("build/new").exists());
    assert_eq!(read(desk.folder().join("in.mlir")), SUMS);
}

#[test]
fn a_command_that_is_no_test_is_explained() {
    let desk = Desk::with(SUMS);
    for (line, words) in [
        ("in.mlir -- mlir-opt in.mlir", "no failure to keep"),
        ("in.mlir --message absent -- mlir-opt in.mlir", "does not print `absent`"),
        ("in.mlir -- mlir-opt in.mlir --no-such-flag", "the file is not the cause"),
        ("in.mlir -- mlir-opt other.mlir", "must name the file"),
        ("in.mlir -- ./absent in.mlir", "cannot run the command"),
        ("in.mlir -- sh -c absent~in.mlir", "has not started"),
        ("in.mlir --timeout 100ms -- sleep 60", "does not finish"),
        ("in.mlir --passes cse -- mlir-opt in.mlir", "either a command"),
        ("in.mlir --invert -- mlir-opt in.mlir", "not for a command"),
        ("in.mlir --message x", "needs a command"),
        ("-- mlir-opt in.mlir", "name the file before"),
        (". -- mlir-opt", "not a folder"),
        ("in.mlir -o in.mlir -- false", "never changed"),
    ] {
        let finished = desk.reduce(line);
        assert!(
            finished.status == 2 && finished.out.is_empty() && finished.err.contains(words),
            "{finished:?}"
        );
    }
}

#[test]
fn the_opt_tool_beside_the_command_reads_its_dialects() {
    let desk = Desk::with(&SUMS.replace("arith.muli", "own.times"));
    script(
        desk.folder(),
        "own-opt",
        r#"set -o pipefail; sed 's/own\.times/arith.muli/' | mlir-opt "$@" | sed 's/arith\.muli/own.times/'"#,
    );
    script(desk.folder(), "own-compile", "! grep -q own.times \"$1\"");
    let finished = desk.reduce("in.mlir -- ./own-compile in.mlir");
    assert!(result(&finished).contains("own.times") && finished.err.contains("2 ops of 5"), "{finished:?}");
}

#[test]
fn a_file_that_does_not_verify_keeps_its_error_and_loses_the_chain_that_leads_there() {
    let chain: String =
        (1..300).map(|op| format!("    %{op} = arith.addi %{}, %a : i32\n", op - 1)).collect();
    let desk = Desk::with(&format!(
        "{SUMS}func.func @g(%a: i32, %c: i1) {{\n  scf.if %c {{\n    %0 = arith.muli %a, %a : i32\n{chain}    \
         %bad = arith.trunci %299 : i32 to i64\n  }}\n  return\n}}\n"
    ));
    let finished = desk.reduce("in.mlir -j2 -- mlir-opt in.mlir");
    assert!(finished.err.contains("as text") && finished.err.contains("'arith.trunci' op"), "{finished:?}");
    assert!(result(&finished).contains("trunci") && finished.out.lines().count() <= 4, "{finished:?}");
    assert!(!finished.out.contains("addi") && !finished.out.contains("scf"), "{finished:?}");
}

#[test]
fn a_program_stays_defined_if_the_script_needs_its_entry_point() {
    let is_defined =
        |finished: &Finished, entry| hunt!("interpret", "-", "-e", entry; result(finished)).status == 0;
    for (entry, option) in [("main", ""), ("entry", " -e entry")] {
        let desk = Desk::with(&READS_MEMORY.replace("main", entry));
        let body =
            format!("grep -q @{entry} \"$1\" && grep -A9 'load %[ab]' \"$1\" | grep -q 'print %[0-9t]'");
        script(desk.folder(), "runs.sh", &body);
        let kept = desk.reduce(&format!("runs.sh in.mlir{option}"));
        assert!(
            is_defined(&kept, entry)
                && kept.out.contains("memref.store")
                && kept.out.len() < READS_MEMORY.len(),
            "{kept:?}"
        );
        let free = desk.reduce(&format!("runs.sh in.mlir{option} --keep-defined never"));
        assert!(!is_defined(&free, entry), "{free:?}");
    }
}

#[test]
fn a_test_that_only_compiles_does_not_keep_the_program() {
    let desk = Desk::with(READS_MEMORY);
    script(desk.folder(), "compiles.sh", "grep -q memref.load \"$1\"");
    assert!(!result(&desk.reduce("compiles.sh in.mlir")).contains("memref.store"));
    let kept = desk.reduce("compiles.sh in.mlir --keep-defined always");
    assert_eq!(hunt!("interpret", "-"; result(&kept)).status, 0, "{kept:?}");
}

#[test]
fn an_input_that_is_not_known_to_be_defined_is_said_to_be_so() {
    let desk = Desk::with(&READS_MEMORY.replace("constant 2", "constant 4"));
    script(desk.folder(), "runs.sh", "grep -q memref.load \"$1\"");
    for (option, status, words) in [
        ("-j1", 0, "must itself rule out undefined behaviour"),
        ("--keep-defined=always", 2, "not known to be defined"),
        ("-eabsent", 2, "no entry point `absent`"),
    ] {
        let finished = desk.reduce(&format!("runs.sh in.mlir {option}"));
        assert!(finished.status == status && finished.err.contains(words), "{finished:?}");
    }
}
