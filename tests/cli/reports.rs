//! `report`, `export`, `dump` and `completions`.

use std::fs;
use std::path::Path;
use std::process::Command;

use mlir_hunt_oracle::{Case, ExecutionPlan, OptLevel, Oracle, Source};

use crate::toolchains::PLUGIN;
use crate::{
    Finished, PROGRAM, findings, finish, hunt, in_project, json, read, stored_campaign, upstream_prefix,
    upstream_tool, worker,
};

/// As MLIR prints it in a string.
const HOSTILE: &str =
    "</pre><script>document.title=1</script> ]]> ``` `touch pwned` RUN: touch pwned CHECK: %s";

/// With mlir-hunt and the upstream tools on PATH.
fn run_in(folder: &Path, command: &mut Command) -> Finished {
    let (ours, upstream) = (Path::new(PROGRAM).parent().unwrap(), upstream_prefix().join("bin"));
    let path = format!("{}:{}:/usr/bin:/bin", ours.display(), upstream.display());
    finish(command.current_dir(folder).env("PATH", path).env("LLVM_DISABLE_SYMBOLIZATION", "1"), b"")
}

fn chromium(page: &Path, options: &[&str]) -> String {
    let profile = tempfile::tempdir().unwrap();
    let quiet = "--headless --no-sandbox --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
    let mut command = Command::new("chromium");
    command
        .args(quiet.split(' '))
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .args(options)
        .arg(page);
    let finished = finish(command.current_dir(page.parent().unwrap()), b"");
    assert_eq!(finished.status, 0, "{finished:?}");
    finished.out
}

/// What is left of Markdown without its fenced blocks and code spans.
fn prose(markdown: &str) -> String {
    let (mut rest, mut prose) = (markdown, String::new());
    let run_at = |text: &str, start: usize| text[start..].bytes().take_while(|&byte| byte == b'`').count();
    while let Some(start) = rest.find('`') {
        let length = run_at(rest, start);
        prose += &rest[..start];
        rest = &rest[start + length..];
        let is_closer = |&at: &usize| !rest[..at].ends_with('`') && run_at(rest, at) == length;
        rest = &rest[rest.match_indices('`').map(|(at, _)| at).find(is_closer).unwrap() + length..];
    }
    prose + rest
}

#[test]
fn the_page_shows_every_finding_in_light_and_dark() {
    let scratch = tempfile::tempdir().unwrap();
    let stored = stored_campaign("format-1", scratch.path());
    assert_eq!(hunt!("report", stored).status, 0);
    let (page, count) = (stored.join("report.html"), findings(&stored).len());
    let shown = chromium(&page, &["--dump-dom"]);
    assert_eq!(
        [shown.matches("<details class=\"finding\"").count(), shown.matches("<svg").count()],
        [count, 2]
    );
    assert!(
        ["Expected", "Actual", "After ", "class=\"changed\"", "<i class=\"o\">func.func"]
            .iter()
            .all(|it| shown.contains(it))
    );
    assert!(!shown.contains(" src=") && !shown.contains("<link"));
    let [dark, light] = [0, 1].map(|scheme| {
        chromium(
            &page,
            &["--screenshot=shot.png", &format!("--blink-settings=preferredColorScheme={scheme}")],
        );
        fs::read(stored.join("shot.png")).unwrap()
    });
    assert!(dark != light);
    assert_eq!(read(stored.join("junit.xml")).matches("<failure").count(), count);
}

#[test]
fn hostile_ir_stays_text_in_every_output() {
    let scratch = tempfile::tempdir().unwrap();
    let [seed, out, tests] = ["seed.mlir", "out `x` $(y)", "tests"].map(|name| scratch.path().join(name));
    fs::write(&seed, format!("func.func @main() {{ vector.print str \"{HOSTILE}\" return }}")).unwrap();
    let passes = "--passes=fear-scripts{note=\"`touch pwned`;$(touch pwned)<b>%s\"}";
    let plugin = format!("--load-pass-plugin={}", PLUGIN.display());
    let hunted = hunt!(
        "fuzz",
        "-j1",
        "--seed=1",
        "--cases=4",
        "--route=cpu",
        "--seeds",
        seed,
        passes,
        plugin,
        "--out",
        out
    );
    let finding =
        findings(&out).into_iter().find(|folder| folder.to_string_lossy().contains("crash-fear-scripts"));
    let finding = finding.unwrap_or_else(|| panic!("{hunted:?}"));
    let signature = json(finding.join("finding.json"))["signature"].to_string();
    assert!(
        signature.contains("Assertion `!text.getValue().contains(") && signature.contains("FearScripts"),
        "{signature}"
    );

    assert_eq!(hunt!("report", out).status, 0);
    let page = chromium(&out.join("report.html"), &["--dump-dom"]);
    let xml = read(out.join("junit.xml"));
    let [bug_report, summary] = [finding.join("report.md"), out.join("summary.md")].map(read);
    assert!([&page, &xml].iter().all(|text| text.contains("&lt;script&gt;document.title=1")));
    assert!(bug_report.contains(HOSTILE) && summary.contains(HOSTILE));
    for markup in [page, xml, prose(&bug_report), prose(&summary)] {
        assert!(["<script", "<img", "<b>", "]]>"].iter().all(|tag| !markup.contains(tag)), "{markup}");
    }

    // The report's command and the exported test reach the assertion, and run nothing else.
    assert_eq!(hunt!("export", finding, "--out", tests, plugin).status, 0);
    let command = bug_report.split_once("```sh\n").unwrap().1.split_once("\n```").unwrap().0;
    for (folder, run) in [
        (&finding, Command::new("bash").args(["-c", &format!("{command}; true")])),
        (&tests, upstream_tool("lit").args(["-v", "."])),
    ] {
        fs::copy(&*PLUGIN, folder.join("libfaulty.so")).unwrap();
        let ran = run_in(folder, run);
        assert!(
            format!("{}{}", ran.out, ran.err).contains("Assertion `!text") && !folder.join("pwned").exists(),
            "{ran:?}"
        );
    }
    assert!(hunt!("known", out).out.contains(HOSTILE));
}

#[test]
fn an_exported_test_fails_until_its_pass_is_sound() {
    let scratch = tempfile::tempdir().unwrap();
    let (stored, tests) = (stored_campaign("format-1", scratch.path()), scratch.path().join("the tests"));
    hunt!("merge", "--out", stored, stored_campaign("format-1-merged", scratch.path()));
    assert_eq!(hunt!("export", stored, "--out", tests).status, 0);
    let ran = run_in(&tests, upstream_tool("lit").arg("."));
    assert_eq!(ran.out.matches("\nFAIL: ").count(), findings(&stored).len(), "{ran:?}");

    // A pass that does nothing is sound, if the route can do without it.
    let mut fixed = 0;
    for folder in findings(&stored) {
        let record = json(folder.join("finding.json"));
        let (test, pass) = (
            tests.join(folder.file_name().unwrap()).with_extension("mlir"),
            record["pass"].as_str().unwrap(),
        );
        if record["pipeline"] == format!("builtin.module({pass})")
            && !pass.contains("async")
            && !pass.contains("llvm")
        {
            fs::write(&test, read(&test).replace(&format!("({pass}"), "(strip-debuginfo")).unwrap();
            let ran = run_in(&tests, upstream_tool("lit").arg("-v").arg(&test));
            assert!(ran.out.contains("\nPASS: "), "{ran:?}");
            fixed += 1;
        }
    }
    assert!(fixed >= 5);
    let again = hunt!("export", stored, "--out", tests);
    assert_eq!((again.status, again.err.matches("is left as it is").count()), (2, fixed));
}

#[test]
fn a_dump_has_the_ir_after_every_pass() {
    let scratch = tempfile::tempdir().unwrap();
    for folder in findings(&stored_campaign("format-1", scratch.path())) {
        let (record, dump) = (json(folder.join("finding.json")), hunt!("dump", folder).out);
        let pipeline: mlir_hunt_oracle::Pipeline = record["pipeline"].as_str().unwrap().parse().unwrap();
        assert_eq!(dump.matches("\n// -----\n").count(), pipeline.passes.len());
        let is_marked =
            dump.contains(if record["evidence"] == "pass" { " fails: " } else { "which is blamed" });
        assert_eq!(is_marked, pipeline.passes.iter().any(|pass| record["pass"] == pass.name), "{dump}");
        assert_eq!(finish(upstream_tool("mlir-opt").arg("--split-input-file"), dump.as_bytes()).status, 0);
    }
}

#[test]
fn bash_completes_a_flag() {
    let script = "source <(mlir-hunt completions bash); COMP_WORDS=(mlir-hunt fuzz --sha) COMP_CWORD=2
        $(complete -p mlir-hunt | grep -o '_mlir[^ ]*') mlir-hunt --sha fuzz; echo ${COMPREPLY[*]}";
    assert_eq!(run_in(Path::new("/"), Command::new("bash").args(["-c", script])).out, "--shard\n");
}

#[test]
fn a_finding_keeps_the_output_in_which_its_fault_was_seen() {
    let mut oracle = Oracle::new(worker());
    let text = read(in_project("corpus/findings/index-cast-round-trip.mlir"));
    let source = Source::whole(text.as_bytes());
    let (program, passes) = (oracle.read(&source).unwrap(), "canonicalize".parse().unwrap());
    let case = Case::complete(program, None, passes, ExecutionPlan::at(OptLevel::O0));
    let finding = oracle.judge(&case).unwrap().into_finding().unwrap();
    let output = finding.output.unwrap().to_string();
    assert_eq!(Some(hunt!("interpret", "-"; output).out), finding.actual);
}
