//! Nothing of the user's is overwritten, and nothing of ours stays behind.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::toolchains::script;
use crate::{PROGRAM, findings, finish, hunt, in_project, json, read, stored_campaign, upstream_prefix};

/// How many processes have this folder as their `TMPDIR`, and how many folders are in it.
fn leftovers(temporary: &Path) -> [usize; 2] {
    let variable = format!("TMPDIR={}\0", temporary.display());
    let environments =
        fs::read_dir("/proc").unwrap().flatten().filter_map(|it| fs::read(it.path().join("environ")).ok());
    let folders = fs::read_dir(temporary).unwrap().flatten().filter(|it| it.path().is_dir());
    [environments.filter(|it| String::from_utf8_lossy(it).contains(&variable)).count(), folders.count()]
}

fn wait_until(holds: impl Fn() -> bool) -> bool {
    (0..600).any(|_| {
        holds() || {
            std::thread::sleep(Duration::from_millis(100));
            false
        }
    })
}

#[test]
fn a_scripts_children_end_with_the_reduction() {
    let [scratch, temporary] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let body = "timeout 900 sleep 900 >&- 2>&- & setsid sleep 900 >&- 2>&- & sleep 0.02; grep -q async.execute \"$1\"";
    let mut command = Command::new(PROGRAM);
    command
        .arg("reduce")
        .arg(script(scratch.path(), "test.sh", body))
        .arg(in_project("corpus/programs/async-basic.mlir"));
    assert_eq!(finish(command.env("TMPDIR", temporary.path()), b"").status, 0);
    assert_eq!(leftovers(temporary.path()), [0, 0]);
}

#[test]
fn nothing_outlives_a_kill() {
    let [scratch, temporary] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let asleep = scratch.path().join("asleep");
    let sleeps = format!("touch '{}'; exec sleep 900", asleep.display());
    let test = script(scratch.path(), "test.sh", &sleeps);
    let body = format!(
        "[[ $* == *--run-reproducer* ]] && {{ {sleeps}; }}\nexec '{}' \"$@\"",
        upstream_prefix().join("bin/mlir-opt").display()
    );
    let (mut reduce, mut fuzz) = (Command::new(PROGRAM), Command::new(PROGRAM));
    reduce.arg("reduce").arg(test).arg(in_project("corpus/programs/async-basic.mlir"));
    fuzz.args(["fuzz", "--opt-tool"])
        .arg(script(scratch.path(), "my-opt", &body))
        .arg("--out")
        .arg(scratch.path().join("out"));
    for mut command in [reduce, fuzz] {
        let mut child = command
            .env("TMPDIR", temporary.path())
            .env("XDG_CACHE_HOME", scratch.path())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        assert!(wait_until(|| asleep.exists()) && leftovers(temporary.path())[1] > 0);
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(wait_until(|| leftovers(temporary.path()) == [0, 0]), "{:?}", leftovers(temporary.path()));
        fs::remove_file(&asleep).unwrap();
    }
}

#[test]
fn a_script_that_has_lost_its_tool_ends_the_reduction() {
    let scratch = tempfile::tempdir().unwrap();
    let (calls, out) = (scratch.path().join("calls"), scratch.path().join("out.mlir"));
    let body = format!(
        "echo >>'{0}'; (($(wc -l <'{0}') > 12)) && exit 127\ngrep -q async.execute \"$1\"",
        calls.display()
    );
    let reduced = hunt!(
        "reduce",
        script(scratch.path(), "test.sh", &body),
        in_project("corpus/programs/async-basic.mlir"),
        "-o",
        out
    );
    assert!(reduced.status == 2 && reduced.err.contains("exits with 127"), "{reduced:?}");
    assert!(read(calls).lines().count() < 16 && read(out).contains("async.execute"));
}

#[test]
fn a_file_that_kills_the_parser_is_reduced_as_text() {
    let scratch = tempfile::tempdir().unwrap();
    let tool = format!(
        "input=$(cat); [[ $input == *bad*worse* ]] && kill -SEGV $$\n'{}' \"$@\" <<<\"$input\"",
        upstream_prefix().join("bin/mlir-opt").display()
    );
    let (tool, test) = (
        script(scratch.path(), "my-opt", &tool),
        script(scratch.path(), "test.sh", "grep -q 'bad.*worse' \"$1\""),
    );
    let reduced = hunt!("reduce", test, "--opt-tool", tool; "func.func @f() {\n  a bad(%x, worse) : i32\n  return\n}\n");
    assert_eq!(
        (reduced.status, reduced.out.replace(['(', ')', ' ', '\n'], "")),
        (0, "badworse".to_owned()),
        "{reduced:?}"
    );
}

#[test]
fn the_users_own_files_stay() {
    let scratch = tempfile::tempdir().unwrap();
    let (out, names) = (scratch.path(), ["coverage.md", "coverage.json", "junit.xml"]);
    names.iter().for_each(|name| fs::write(out.join(name), "mine").unwrap());
    let hunted = hunt!("fuzz", "--route=cpu", "--seed=1", "--cases=2", "--out", out);
    assert!(
        hunted.out.contains("mlir-hunt-coverage.md")
            && json(out.join("mlir-hunt-coverage.json"))["reached"].is_u64()
    );
    let reported = hunt!("report", out);
    assert!(reported.status == 2 && reported.err.contains("junit.xml"), "{reported:?}");
    assert_eq!(names.map(|name| read(out.join(name))), ["mine"; 3]);
}

#[test]
fn a_resumed_hunt_finishes_the_reductions_that_were_interrupted() {
    let scratch = tempfile::tempdir().unwrap();
    let stored = stored_campaign("format-1", scratch.path());
    let folder = findings(&stored)
        .into_iter()
        .find(|it| it.to_string_lossy().contains("invalid-ir-canonicalize"))
        .unwrap();
    // As an interruption leaves it: large, and under another name.
    let (mut record, half_done) =
        (json(folder.join("finding.json")), folder.with_file_name("invalid-ir-canonicalize-00000000"));
    (record["is_fully_reduced"], record["id"], record["ops"]) =
        (false.into(), "invalid-ir-canonicalize-00000000".into(), 150.into());
    fs::rename(&folder, &half_done).unwrap();
    fs::write(half_done.join("finding.json"), record.to_string()).unwrap();
    fs::copy(half_done.join("original.mlir"), half_done.join("reduced.mlir")).unwrap();
    let count = findings(&stored).len();
    hunt!("fuzz", "--resume", "--cases=0", "--out", stored);
    assert!(findings(&stored).iter().all(|it| json(it.join("finding.json"))["is_fully_reduced"] == true));
    assert!(findings(&stored).len() == count && !half_done.exists());
}

#[test]
fn a_hunt_that_is_ended_before_its_time_does_not_pass() {
    let scratch = tempfile::tempdir().unwrap();
    let route = scratch.path().join("idle.toml");
    fs::write(
        &route,
        "name = 'idle'\nfeatures = ['core-']\nexecutes = false\n[[stage]]\npasses = ['strip-debuginfo']",
    )
    .unwrap();
    let (mut command, out) = (Command::new(PROGRAM), scratch.path().join("out"));
    command.args(["fuzz", "--time=1h", "--coverage=off", "--route"]).arg(route).arg("--out").arg(&out);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    assert!(wait_until(
        || out.join("campaign.json").exists() && json(out.join("campaign.json"))["cases"] != 0
    ));
    assert!(Command::new("kill").arg(child.id().to_string()).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(3));
    assert_eq!(hunt!("report", "--fail-on-new", out).status, 3);
}

#[test]
#[ignore = "needs user namespaces"]
fn with_namespaces_a_full_disk_spoils_no_crash_no_reduction_and_no_export() {
    let scratch = tempfile::tempdir().unwrap();
    let stored = stored_campaign("format-1", scratch.path());
    let crash = findings(&stored).remove(0).join("reduced.mlir");
    let script = r#"mkdir disk && mount -t tmpfs -o size=128k none disk && mkdir disk/tests && { cat /dev/zero >disk/filler; true; }
TMPDIR=$PWD/disk "$0" check --json "$1" >checked
TMPDIR=$PWD/disk "$0" reduce "$1" >reduced; echo $?
"$0" export format-1 --out disk/tests >/dev/null; ls -A disk/tests
rm disk/filler && "$0" export format-1 --out disk/tests >/dev/null; echo $?"#;
    let ran = finish(
        Command::new("unshare").args(["-rm", "sh", "-c", script, PROGRAM]).arg(&crash).current_dir(&scratch),
        b"",
    );
    assert_eq!(ran.out, "0\n0\n", "{ran:?}");
    assert_eq!(read(scratch.path().join("checked")), hunt!("check", "--json", crash).out);
}
