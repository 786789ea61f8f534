//! Switches off the canonicalisation patterns that are known to be at fault, so that the faults behind them show.

use std::collections::BTreeSet;

use itertools::Itertools;
use mlir_hunt_oracle::{Finding, PASS_FACTS, Pass};

/// By their debug names in the subject. It is done with the pass's own option, so that a report reproduces without us.
#[derive(Default)]
pub struct FaultyPatterns(BTreeSet<String>);

impl FaultyPatterns {
    pub fn add(&mut self, finding: &Finding) {
        let name = finding.self_contained_rewrite().and_then(|it| it.debug_name.clone());
        self.0.extend(name.filter(|name| !name.contains(['"', '\''])));
    }

    pub fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    pub fn switch_off_in(&self, passes: &mut [Pass]) {
        let names = self.0.iter().map(|name| format!("\"{name}\"")).join(",");
        for pass in passes.iter_mut().filter(|pass| pass.name == PASS_FACTS.folding.name && !names.is_empty())
        {
            pass.options.push(format!("disable-patterns={{{names}}}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use mlir_hunt_oracle::Pipeline;

    use super::*;

    #[test]
    fn each_name_is_one_element_of_the_option_of_canonicalize_alone() {
        let mut pipeline: Pipeline = "cse,canonicalize".parse().unwrap();
        FaultyPatterns::default().switch_off_in(&mut pipeline.passes);
        FaultyPatterns(["(anonymous namespace)::A<x, y>", "B"].map(str::to_owned).into())
            .switch_off_in(&mut pipeline.passes);
        let text =
            r#"builtin.module(cse,canonicalize{disable-patterns={"(anonymous namespace)::A<x, y>","B"}})"#;
        assert_eq!(pipeline.to_string(), text);
        assert_eq!(text.parse::<Pipeline>().unwrap(), pipeline);
    }
}
