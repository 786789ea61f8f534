//! `summary.md`, for a CI job's page.

use std::fmt::Write;

use super::markdown::{block, code};
use super::{Overview, counted};

/// GitHub refuses a summary of more than 1 MiB.
const MOST_LISTED: usize = 200;
const MOST_SHOWN: usize = 25;
const LONGEST_SHOWN: usize = 8_000;
const LONGEST_LINE: usize = 400;

fn line(text: &str) -> String {
    code(&text.chars().take(LONGEST_LINE).collect::<String>())
}

fn list(title: &str, items: Vec<String>) -> String {
    let rest =
        items.len().checked_sub(MOST_LISTED).filter(|&rest| rest > 0).map(|rest| format!("and {rest} more"));
    let lines: String =
        items.into_iter().take(MOST_LISTED).chain(rest).map(|item| format!("- {item}\n")).collect();
    if lines.is_empty() { lines } else { format!("\n## {title}\n\n{lines}") }
}

pub fn markdown(overview: &Overview) -> String {
    let Overview { campaign, findings, known, fixed, untested, suppressions, has_known_list, work, .. } =
        overview;
    let mut text = format!(
        "# mlir-hunt: {}\n\n{} on {}.",
        overview.headline(),
        overview.effort(),
        line(&campaign.toolchain)
    );
    if *has_known_list {
        let _ = write!(
            text,
            " Of the known findings, {} showed again and {} no longer show.",
            known.len(),
            fixed.len()
        );
    }
    text += "\n";
    text += &list("Too little was tested", untested.shortfalls.iter().map(|it| line(it)).collect());
    let items = findings.iter().map(|finding| {
        let record = &finding.record;
        let (ops, hits) = (counted(record.ops, "op"), counted(record.hits as usize, "hit"));
        let doubt = if record.debatable.is_some() { ", debatable" } else { "" };
        format!("{}: {ops}, {hits}{doubt}, in {}", line(&record.signature), code(&record.id))
    });
    text += &list("Findings", items.collect());
    text += &list("Fixed", fixed.iter().map(|signature| line(signature)).collect());
    text += &list("Not tested", untested.notes.iter().map(|it| line(it)).collect());
    let suppressed = suppressions
        .iter()
        .map(|(name, count, basis)| format!("{}: {}. {basis}", line(name), counted(*count as usize, "case")));
    text += &list("Suppressions", suppressed.collect());
    let idle = work.iter().filter(|(_, [given, changed])| 10 * changed < *given);
    let idle = idle.map(|(name, [given, changed])| format!("{}: {changed} of {given}", line(name)));
    text += &list("Passes that changed fewer than one program in ten", idle.collect());
    for finding in findings.iter().filter(|finding| finding.reduced.len() <= LONGEST_SHOWN).take(MOST_SHOWN) {
        // An ID has only letters, digits and hyphens.
        let (id, program) = (&finding.record.id, block("mlir", &finding.reduced));
        let _ = write!(text, "\n<details><summary>{id}</summary>\n\n{program}\n</details>\n");
    }
    text
}
