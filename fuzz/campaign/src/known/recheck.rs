//! Runs the reproducers of known findings, to see which are fixed and which go by another signature here.

use std::collections::BTreeSet;

use mlir_hunt_oracle::{Case, Oracle, Source, Verdict};

use super::{Known, Signature};
use crate::twins::Resemblance;

/// A fault of MLIR's own runtime depends on timing, so one good run says little.
const TRIES_ON_STOCK_RUNTIME: usize = 8;

#[derive(Default)]
pub struct Rechecked {
    pub fixed: BTreeSet<String>,
    /// IDs, each with a further signature of its fault: a build with assertions crashes in other words, and a later
    /// mlir-hunt may word a signature otherwise.
    pub aliases: Vec<(String, Signature)>,
    /// IDs, each with what a twin of its finding would have.
    pub resemblances: Vec<(String, Vec<Resemblance>)>,
}

/// `job` of `jobs` takes its share. Shards do not share the work, because each needs all aliases.
pub fn recheck(
    known: &Known,
    oracle: &mut Oracle,
    (job, jobs): (usize, usize),
    is_interrupted: &dyn Fn() -> bool,
) -> Rechecked {
    let mut rechecked = Rechecked::default();
    let reproducers =
        known.entries().filter_map(|(id, entry)| Some((id, &entry.signature, entry.reproducer.as_ref()?)));
    for (id, signature, (recipe, program)) in
        reproducers.skip(job).step_by(jobs).take_while(|_| !is_interrupted())
    {
        if let Ok(case) = recipe.case(oracle, &Source::whole(program.as_bytes()), "") {
            match (oracle.judge(&case), signature) {
                (Ok(Verdict::Ok), _) if stays_fixed(oracle, &case) => _ = rechecked.fixed.insert(id.clone()),
                (Ok(Verdict::Finding(finding)), Some(old))
                    if (finding.kind, &finding.pass) == (old.kind, &old.pass) =>
                {
                    rechecked.resemblances.push((id.clone(), Resemblance::all_of(&finding, &case)));
                    let alias = Signature { text: finding.signature(&case), ..old.clone() };
                    rechecked.aliases.extend((alias.text != old.text).then(|| (id.clone(), alias)));
                }
                _ => {}
            }
        }
    }
    rechecked
}

fn stays_fixed(oracle: &mut Oracle, case: &Case) -> bool {
    let tries =
        if case.execution.is_some_and(|plan| plan.on_stock_runtime) { TRIES_ON_STOCK_RUNTIME } else { 1 };
    (0..tries).all(|_| matches!(oracle.confirm(case), Ok(Verdict::Ok)))
}
