//! Known findings, shards, merging, and folders that outlive their processes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::{Finished, PROGRAM, findings, finish, hunt, json, read, stored_campaign};

fn fuzz_command(out: &Path, options: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(["fuzz", "--dialect=async", "--coverage=off", "--out"]).arg(out).args(options.split(' '));
    command
}

fn fuzz(out: &Path, options: &str) -> Finished {
    finish(&mut fuzz_command(out, options), b"")
}

/// A key of each finding, by its ID.
fn of_each(campaign: &Path, key: &str) -> BTreeMap<String, Value> {
    let records = findings(campaign).into_iter().map(|folder| json(folder.join("finding.json")));
    records.map(|record| (record["id"].as_str().unwrap().to_owned(), record[key].clone())).collect()
}

fn ids(campaign: &Path) -> BTreeSet<String> {
    of_each(campaign, "id").into_keys().collect()
}

fn totals(campaign: &Path) -> [u64; 2] {
    let record = json(campaign.join("campaign.json"));
    let verdicts = record["verdicts"].as_object().unwrap().values().filter_map(Value::as_u64);
    [record["cases"].as_u64().unwrap(), verdicts.sum()]
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(
            |path| {
                if path.is_dir() { files(&path) } else { [(path.clone(), fs::read(path).unwrap())].into() }
            },
        )
        .collect()
}

#[test]
fn a_later_night_reports_only_what_is_new_and_what_is_fixed() {
    let scratch = tempfile::tempdir().unwrap();
    let [first, second, again, list] =
        ["first", "second", "again", "list.txt"].map(|name| scratch.path().join(name));
    assert_eq!(fuzz(&first, "-j1 --seed=1 --cases=50").status, 1);
    let night = finish(fuzz_command(&second, "-j1 --seed=2 --cases=70 --known").arg(&first), b"");
    assert!(night.status == 1 && !night.out.contains("fixed: "), "{night:?}");
    assert!(!ids(&second).is_empty() && ids(&second).is_disjoint(&ids(&first)));
    assert!(json(second.join("campaign.json"))["verdicts"]["known"].as_u64() > Some(0));

    // The second night passes on what it was told. One more finding is known, whose reproducer is sound.
    let fixed = "crash: cse: gone\n@ {\"route\":\"cpu\",\"evidence\":\"pass\",\"found_on\":\"MLIR 21\"}\n| func.func @main() { return }\n";
    fs::write(&list, format!("\u{feff}{}{fixed}", hunt!("known", second).out).replace('\n', "\r\n")).unwrap();
    let night = finish(fuzz_command(&again, "-j1 --seed=1 --cases=15 --known").arg(&list), b"");
    assert!(night.status == 0 && night.out.matches("fixed: ").count() == 1, "{night:?}");
    assert!(
        night.out.contains("fixed: crash: cse: gone")
            && json(again.join("campaign.json"))["verdicts"]["known"].is_u64()
    );
    assert_eq!(hunt!("known", again).out, hunt!("known", second).out);
    assert_eq!(hunt!("report", "--fail-on-new", again).status, 0);
    assert!(read(again.join("summary.md")).contains("## Fixed\n\n- `crash: cse: gone`"));
    assert_eq!(hunt!("report", "--fail-on-new", second).status, 1);

    fs::write(&list, "# mine\nnonsense").unwrap();
    let refused = hunt!("known", list);
    assert!(refused.status == 2 && refused.err.contains("list.txt: line 2"), "{refused:?}");
}

#[test]
fn shards_merge_in_any_order_and_any_number_of_times() {
    let scratch = tempfile::tempdir().unwrap();
    let [a, b, c, forth, back] = ["a", "b", "c", "forth", "back"].map(|name| scratch.path().join(name));
    let shards = [&a, &b, &c];
    for (index, out) in shards.iter().enumerate() {
        assert!(fuzz(out, &format!("-j1 --seed=4 --cases=61 --shard={index}/3")).status <= 1);
    }
    assert!(hunt!("merge", "--out", forth, a, b).err.contains("shard 2/3 of seed 4 is missing"));
    assert_eq!(hunt!("merge", "--out", forth, c).err, "");
    assert_eq!(totals(&forth), [61; 2]);
    let before = files(&forth);
    assert_eq!(hunt!("merge", "--out", forth, b, a, c, a, forth).status, 0);
    assert!(files(&forth) == before);
    // A source that is no campaign costs only itself.
    assert_eq!(hunt!("merge", "--out", back, c, scratch.path(), b, a).status, 2);
    assert_eq!(of_each(&back, "pipeline"), of_each(&forth, "pipeline"));

    let in_shards = |key, id: &String| {
        shards.map(|it| of_each(it, key).get(id).and_then(Value::as_u64)).into_iter().flatten()
    };
    assert_eq!(ids(&forth), shards.iter().flat_map(|it| ids(it)).collect());

    for id in ids(&forth) {
        assert_eq!(of_each(&forth, "ops")[&id].as_u64(), in_shards("ops", &id).min());
        assert_eq!(of_each(&forth, "hits")[&id], in_shards("hits", &id).sum::<u64>());
    }
    fs::remove_dir_all(&findings(&back)[0]).unwrap();
    hunt!("report", back);
    assert!(read(back.join("summary.md")).contains("are gone: 1 in all"));
    let originals =
        shards.iter().flat_map(|it| findings(it)).map(|folder| read(folder.join("original.mlir")));
    assert_eq!(originals.clone().collect::<BTreeSet<_>>().len(), originals.count());
}

#[test]
fn a_merge_keeps_the_smallest_case_and_the_other_as_an_example() {
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [small, large] = [&first, &second].map(|scratch| stored_campaign("format-1", scratch.path()));
    let (finding, text) = (findings(&large).remove(0), "func.func @large() { return }");
    let mut record = json(finding.join("finding.json"));
    record["ops"] = 99.into();
    fs::write(finding.join("finding.json"), record.to_string()).unwrap();
    fs::write(finding.join("reduced.mlir"), text).unwrap();
    for (out, sources) in
        [(first.path().join("out"), [&small, &large]), (second.path().join("out"), [&large, &small])]
    {
        assert_eq!(hunt!("merge", "--out", out, sources[0], sources[1]).status, 0);
        assert_eq!(of_each(&out, "ops"), of_each(&small, "ops"));
        assert_eq!(read(findings(&out)[0].join("examples/1.mlir")), text);
    }
}

#[test]
fn a_folder_opens_and_resumes_after_each_of_50_kills() {
    let scratch = tempfile::tempdir().unwrap();
    let (out, options) = (scratch.path().join("out"), "--seed=5 --resume --cases");
    let (mut kept, mut luck) = (BTreeSet::new(), 1_u64);
    for _ in 0..50 {
        let mut command = fuzz_command(&out, &format!("{options}=1000000"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        luck = luck * 48271 % 0x7fff_ffff;
        std::thread::sleep(Duration::from_millis(luck % 600));
        child.kill().unwrap();
        assert_eq!(child.wait().unwrap().code(), None, "it ended by itself");
        if out.join("campaign.json").exists() {
            assert_eq!(hunt!("report", out).status, 0);
            assert!(kept.is_subset(&ids(&out)));
            kept = ids(&out);
        }
    }
    let goal = totals(&out)[0] + 30;
    assert_eq!(fuzz(&out, &format!("{options}={goal}")).status, 1);
    assert_eq!(totals(&out), [goal; 2]);
    // It has nothing left to do, takes its seed from the folder, and still tells of its findings.
    assert_eq!(fuzz(&out, &format!("--resume --cases={goal}")).status, 1);
    assert_eq!(totals(&out), [goal; 2]);
    assert!(hunt!("replay", "--json", out).json_lines().iter().all(|line| line["state"] == "reproduced"));
}

#[test]
#[ignore = "needs user namespaces"]
fn with_namespaces_a_full_disk_loses_no_finding() {
    let scratch = tempfile::tempdir().unwrap();
    let script = r#"mkdir disk && mount -t tmpfs -o size=1120k none disk
        "$0" fuzz --dialect=async --coverage=off --seed=1 --cases=100000 --out disk/out
        status=$? && cp -r disk/out . && exit $status"#;
    let full =
        finish(Command::new("unshare").args(["-rm", "sh", "-c", script, PROGRAM]).current_dir(&scratch), b"");
    assert!(full.status == 4 && full.err.contains("No space left"), "{full:?}");
    let out = scratch.path().join("out");
    assert_eq!(ids(&out).len(), full.err.matches("new: ").count());
    let goal = totals(&out)[0] + 5;
    assert_eq!((fuzz(&out, &format!("--resume --cases={goal}")).status, totals(&out)), (1, [goal; 2]));
}

#[test]
fn stored_campaigns_open_whole() {
    for (name, cases, count) in [("format-1", 150, 12), ("format-1-merged", 40, 6)] {
        let scratch = tempfile::tempdir().unwrap();
        let (stored, merged) = (stored_campaign(name, scratch.path()), scratch.path().join("merged"));
        let (hits, known) = (of_each(&stored, "hits"), hunt!("known", stored).out);
        assert_eq!((totals(&stored), hits.len()), ([cases; 2], count));
        assert_eq!(hunt!("merge", "--out", merged, stored, stored).status, 0);
        assert_eq!(
            (totals(&merged), of_each(&merged, "hits"), hunt!("known", merged).out),
            ([cases; 2], hits.clone(), known)
        );
        assert_eq!(hunt!("report", stored).status, 0);
        let states = hunt!("replay", "--json", stored).json_lines();
        assert!(states.len() == count && states.iter().all(|line| line["state"] == "reproduced"));

        fuzz(&stored, "--seed=3 --cases=10");
        assert_eq!(totals(&stored), [cases + 10; 2]);
        assert!(hits.iter().all(|(id, before)| of_each(&stored, "hits")[id].as_u64() >= before.as_u64()));
    }
}
