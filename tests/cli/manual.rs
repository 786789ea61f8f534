//! The pages that are generated from the code. With `UPDATE_MANUAL=1`, the test writes them.

use std::collections::BTreeSet;

use itertools::Itertools;
use mlir_hunt_campaign::program_for_seed;
use mlir_hunt_interpreter::supported_ops;
use mlir_hunt_oracle::Route;

use super::*;

const INTRODUCTION: &str = "# Ops

This page says which ops the interpreter supports, and which of those occur in generated programs. A program with any other
op is still checked for crashes and invalid IR. A test generates the page from the code.
";

#[test]
fn the_page_of_ops_is_that_of_the_code() {
    let mut generated = BTreeSet::new();
    for (route, seed) in Route::built_in().iter().cartesian_product(0..1500) {
        let program = program_for_seed(route, seed, 100, true).module;
        // A script is run by a pass, and `tosa` is lowered before it is interpreted.
        generated.extend(
            program
                .ops()
                .filter(|op| !["transform", "tosa"].contains(&op.dialect()))
                .map(|op| op.name.to_string()),
        );
    }
    let supported: BTreeSet<String> = supported_ops().into_iter().map(str::to_owned).collect();
    assert!(generated.is_subset(&supported), "{:?}", generated.difference(&supported));

    let mut page = format!(
        "{INTRODUCTION}\n| dialect | generated and interpreted | only interpreted |\n|---|---|---|\n"
    );
    for (dialect, names) in &supported.iter().filter_map(|name| name.split_once('.')).chunk_by(|it| it.0) {
        let (both, rest): (Vec<_>, Vec<_>) =
            names.map(|(_, op)| op).partition(|op| generated.contains(&format!("{dialect}.{op}")));
        let [both, rest] = [both, rest].map(|ops| ops.iter().map(|op| format!("`{op}`")).join(", "));
        page += &format!("| `{dialect}` | {both} | {rest} |\n");
    }
    let file = in_project("docs/ops.md");
    if std::env::var_os("UPDATE_MANUAL").is_some() {
        std::fs::write(&file, &page).unwrap();
    }
    assert_eq!(read(file), page, "run this test with UPDATE_MANUAL=1");
}

#[test]
fn every_link_leads_somewhere() {
    let pages = std::fs::read_dir(in_project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.is_file()).chain(["README.md", "CHANGELOG.md"].map(in_project));
    let anchor = |heading: &str| -> String {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&next| next.is_alphanumeric() || "-_".contains(next)).collect()
    };
    for page in pages {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("http")) {
            let (path, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            let has_section = || read(&target).lines().any(|it| it.starts_with('#') && anchor(it) == section);
            assert!(target.exists() && (section.is_empty() || has_section()), "{page:?}: {link}");
        }
    }
}
