//! `replay`.

use std::path::{Path, PathBuf};

use mlir_hunt_campaign::{Target, finding_folders, program_file, read_finding};
use mlir_hunt_oracle::{Device, Error, Judgement, Oracle, Source, Verdict};

use super::check::{Judged, show};
use crate::arguments::{DeviceChoice, Replay};
use crate::compilers::Compiler;
use crate::files::Input;
use crate::outcome::{Outcome, Problem, Status};
use crate::{compilers, terminal};

pub fn run(Replay { paths, device, bisect, json, jobs }: Replay) -> Outcome {
    let device = device.map(DeviceChoice::open).transpose()?;
    let (mut folders, mut status) = (Vec::new(), Status::Fine);
    for path in &paths {
        match finding_folders(path) {
            Ok(found) if found.is_empty() => terminal::note(&format!("{} has no findings", path.display())),
            Ok(found) => folders.extend(found),
            Err(_) if is_artifact(path) => folders.push(path.clone()),
            Err(error) => status = status.max(show(&path.display().to_string(), Err(error.into()), json)?),
        }
    }
    let replay_on_each = |oracles: &mut [Oracle], path: &PathBuf| {
        let replay = if path.is_file() { replay_artifact } else { replay };
        oracles.iter_mut().map(|oracle| replay(oracle, path, device)).collect()
    };
    let replayed =
        super::for_each_in_order(&folders, jobs.count(), replay_on_each, |path, results: Vec<_>| {
            let is_comparison = results.len() > 1;
            if is_comparison && !json {
                terminal::print(&format!("{}\n", path.display()))?;
            }
            results.into_iter().zip(compilers::all()).try_fold(
                Status::Fine,
                |status, (mut result, compiler)| {
                    if let Ok(judged) = &mut result {
                        if judged.json["toolchain"].is_null() {
                            judged.json["toolchain"] = compiler.label.clone().into();
                        }
                        if is_comparison {
                            let words = judged
                                .text
                                .strip_prefix(&format!("{}: ", path.display()))
                                .unwrap_or(&judged.text);
                            judged.text = format!("    {}: {words}", compiler.label);
                        }
                        // Another fault may hide the one that is sought.
                        if bisect && judged.json["state"] == "changed" {
                            judged.status = Status::NoJudgement;
                        }
                    }
                    Ok(status.max(show(&path.display().to_string(), result, json)?))
                },
            )
        });
    replayed.map(|replayed| replayed.max(status))
}

/// `device` is what the command line says, if it says anything.
fn replay(oracle: &mut Oracle, folder: &Path, device: Option<Option<Device>>) -> Result<Judged, Problem> {
    let record = read_finding(folder)?;
    let remembered = compilers::remembered_by(&record)?;
    let mut own_oracle = remembered.as_ref().map(Compiler::oracle);
    let oracle = own_oracle.as_mut().unwrap_or(oracle);
    let input = Input::read(&program_file(folder, &record, oracle))?;
    let mut judge = |source: &Source| {
        let case = record.case(oracle, source, device)?;
        let judgement = match (record.replay(oracle, &case), &record.compiler) {
            // The pass may be one that only its own compiler has.
            (Err(Error::Input(why)), Some(paths))
                if oracle.toolchain().is_none_or(|it| it.paths() != paths) =>
            {
                Judgement::uncompared(Verdict::Unsupported(
                    format!("{} (it was found on {paths})", why.message).into(),
                ))
            }
            (judgement, _) => judgement?,
        };
        let mut judged = Judged::new(&input, source, &case, &judgement);
        let verdict = &judgement.verdict;
        let (state, words) = match verdict {
            Verdict::Finding(finding) if (finding.kind, &finding.pass) == (record.kind, &record.pass) => {
                ("reproduced", "still shows".to_owned())
            }
            Verdict::Finding(finding) => {
                ("changed", format!("now shows as {} in {}", finding.kind, finding.pass))
            }
            Verdict::Ok => ("fixed", "does not show".to_owned()),
            _ => (
                "unknown",
                format!("gets no judgement: {}", verdict.reason().map_or("", |reason| &reason.message)),
            ),
        };
        judged.text = format!("{}: {words}\n", folder.display());
        (judged.json["id"], judged.json["state"]) = (record.id.clone().into(), state.into());
        judged.json["toolchain"] = remembered.as_ref().map(|compiler| compiler.label.clone()).into();
        Ok(judged)
    };
    judge(&Source::whole(&input.bytes)).map_err(|error| input.blame(error))
}

/// Any bytes make a case, so only its place or its name says that a file is an input of libFuzzer's.
fn is_artifact(path: &Path) -> bool {
    const PREFIXES: [&str; 5] = ["crash-", "minimized-from-", "timeout-", "slow-unit-", "oom-"];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_named_so = PREFIXES.iter().any(|prefix| name.starts_with(prefix)) || target_of(path).is_some();
    path.is_file() && is_named_so && path.extension().is_none()
}

fn target_of(artifact: &Path) -> Option<Target> {
    std::path::absolute(artifact).ok()?.parent()?.file_name()?.to_str()?.parse().ok()
}

/// Away from its target's folder, it is tried on each target.
fn replay_artifact(
    oracle: &mut Oracle,
    path: &Path,
    device: Option<Option<Device>>,
) -> Result<Judged, Problem> {
    let (input, mut judged) = (Input::read(path)?, Vec::new());
    for target in Target::ALL.iter().filter(|&&target| target_of(path).is_none_or(|own| own == target)) {
        let mut settings = target.settings(Default::default(), compilers::worker());
        (settings.device, settings.toolchain) = (device.flatten(), oracle.toolchain().cloned());
        // A target that has nothing to test on this compiler made no input.
        let Ok(settings) = settings.for_subject(&|_| {}) else { continue };
        let case = target.case(&settings, &input.bytes, oracle);
        let judgement = oracle.check_named_passes(&case, 0)?;
        let mut one = Judged::new(&input, &Source::whole(b""), &case, &judgement);
        one.json["state"] = match judgement.verdict {
            Verdict::Finding(_) => "reproduced",
            Verdict::Ok => "fixed",
            _ => "unknown",
        }
        .into();
        judged.push(one);
    }
    judged.into_iter().rev().max_by_key(|it| it.status).ok_or_else(|| Problem::internal("there is no target"))
}
