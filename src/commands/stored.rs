//! `merge`, `report`, `known` and `export`, which work on what campaigns have stored.

use std::path::PathBuf;

use mlir_hunt_campaign::{
    Known, Merged, Reported, export_test, finding_folders, read_finding, write_reports,
};

use crate::arguments::{Export, Merge, Report};
use crate::compilers;
use crate::outcome::{Outcome, Problem, Status};
use crate::terminal::{self, counted};

pub fn merge(Merge { sources, out }: Merge) -> Outcome {
    let Merged { campaign, findings, untested, refusals, .. } = mlir_hunt_campaign::merge(&out, &sources)?;
    let completeness = super::tell_of_shortfalls(&untested);
    let status = refusals.into_iter().map(|refusal| Problem::from(refusal).report()).max();
    let (findings, cases) = (counted(findings as u64, "finding"), counted(campaign.cases, "case"));
    terminal::print(&format!("{} has {findings} from {cases}.\n", out.display()))?;
    Ok(status.unwrap_or(completeness))
}

pub fn report(Report { campaign, out, fail_on_new }: Report) -> Outcome {
    let Reported { files, new_findings, untested, .. } =
        write_reports(&campaign, out.as_ref().unwrap_or(&campaign))?;
    files.iter().try_for_each(|file| terminal::print(&format!("{}\n", file.display())))?;
    let completeness = super::tell_of_shortfalls(&untested);
    Ok(match new_findings {
        _ if !fail_on_new => Status::Fine,
        0 => completeness,
        _ => Status::Finding,
    })
}

pub fn read_known(paths: &[PathBuf]) -> Result<Known, Problem> {
    let mut known = Known::default();
    for path in paths {
        known.extend(Known::read(path)?);
    }
    Ok(known)
}

pub fn known(paths: &[PathBuf]) -> Outcome {
    terminal::print(&read_known(paths)?.to_string()).map(|()| Status::Fine)
}

pub fn export(Export { paths, out }: Export) -> Outcome {
    let folders = paths.iter().map(|path| finding_folders(path)).collect::<Result<Vec<_>, _>>()?.concat();
    let (mut oracle, mut status) = (compilers::oracle(), Status::Fine);
    if folders.is_empty() {
        terminal::note("there are no findings to export");
    }
    for folder in folders {
        // A test can be written without its compiler.
        let remembered =
            read_finding(&folder).ok().and_then(|record| compilers::remembered_by(&record).ok()?);
        match export_test(remembered.map(|it| it.oracle()).as_mut().unwrap_or(&mut oracle), &folder, &out) {
            Ok(test) => terminal::print(&format!("{}\n", test.display()))?,
            Err(error) => {
                terminal::note(&format!("{} is not exported:", folder.display()));
                status = status.max(Problem::from(error).report());
            }
        }
    }
    Ok(status)
}
