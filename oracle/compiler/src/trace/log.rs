//! What a traced pass did, as [its log](super::hooks::recorder) tells.

use std::path::PathBuf;
use std::sync::Arc;

use super::hooks::recorder::{Caller, FOLD, SIMPLIFY_REGIONS};
use crate::symbols::sole_name_at;

/// A pattern, the folder of an op, or the greedy driver's simplification of regions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewrite {
    /// The same on every build, and without spaces: a pattern's name without namespaces, or an op's with `::fold` or
    /// `::pattern`.
    pub key: String,
    /// The op that it is written for, unless it takes many.
    pub op: Option<String>,
    /// What `disable-patterns` knows it by in this build.
    pub debug_name: Option<String>,
    code: (PathBuf, u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Applied,
    Failed,
    /// The process ended in it.
    Unfinished,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Attempt {
    pub rewrite: Arc<Rewrite>,
    /// The attempt that made this one, as a pattern folds the ops that it builds.
    pub parent: Option<usize>,
    pub caller: Caller,
    pub outcome: Outcome,
}

#[derive(Debug, Default)]
pub struct Trace {
    pub attempts: Vec<Attempt>,
    /// Before and after the attempt that was asked for, in the compiler's generic form. They need not verify.
    pub snapshots: [Option<String>; 2],
}

impl Rewrite {
    pub fn is_pattern(&self) -> bool {
        !self.key.ends_with(FOLD) && self.key != SIMPLIFY_REGIONS
    }

    /// As in the source. In a build without symbols, an op's name stands for its class.
    pub fn cpp_name(&self) -> String {
        let symbol = || sole_name_at(&self.code.0, self.code.1);
        let name = match &self.debug_name {
            Some(name) => Some(name.clone()),
            None if self.key == SIMPLIFY_REGIONS => Some(format!("mlir::{SIMPLIFY_REGIONS}")),
            None if self.is_pattern() => symbol(),
            None => symbol().and_then(|it| {
                Some(it.split_once("Model<")?.1.strip_suffix(">::foldHook")?.to_owned() + FOLD)
            }),
        };
        name.unwrap_or_else(|| self.key.clone())
            .replace("(anonymous namespace)::", "")
            .replace("{anonymous}::", "")
    }

    fn parse(record: &str) -> Option<Self> {
        let [key, op, debug_name, address, file] = record.splitn(5, '\t').collect::<Vec<_>>()[..] else {
            return None;
        };
        let known = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        let code = (file.into(), address.parse().ok()?);
        Some(Self { key: key.to_owned(), op: known(op), debug_name: known(debug_name), code })
    }
}

impl Trace {
    /// `None` if the log is damaged or lacks its end.
    pub(super) fn parse(mut log: &str) -> Option<Self> {
        let (mut trace, mut rewrites, mut open) = (Self::default(), Vec::new(), Vec::new());
        while let Some((line, rest)) = log.split_once('\n') {
            log = rest;
            match line.split_at_checked(1)? {
                ("=", record) => rewrites.push(Arc::new(Rewrite::parse(record)?)),
                (mark @ (">" | "]" | "~"), number) => {
                    trace.attempts.push(Attempt {
                        rewrite: rewrites.get(number.parse::<usize>().ok()?)?.clone(),
                        parent: open.last().copied(),
                        caller: [Caller::Driver, Caller::Conversion, Caller::Other]
                            .into_iter()
                            .find(|&it| mark.as_bytes() == [it as u8])?,
                        outcome: Outcome::Unfinished,
                    });
                    open.push(trace.attempts.len() - 1);
                }
                ("+", _) => trace.attempts[open.pop()?].outcome = Outcome::Applied,
                ("-", _) => trace.attempts[open.pop()?].outcome = Outcome::Failed,
                ("@", moment) => {
                    // A module that is damaged may crash the printer.
                    let Some((text, rest)) = log.split_once("\n\0\n") else { break };
                    (trace.snapshots[moment.parse::<usize>().ok()? % 2], log) = (Some(text.to_owned()), rest);
                }
                _ => return None,
            }
        }
        Some(trace)
    }
}

#[cfg(test)]
mod tests {
    use super::super::hooks::recorder::key_of;
    use super::*;

    #[test]
    fn a_log_tells_which_attempt_made_which_and_where_the_process_died() {
        let log = "=P\ta.b\tns::P\t0\t\n@0\nbefore\n\0\n>0\n=a.c::fold\ta.c\t\t0\t\n~1\n+\n-\n]0\n";
        let Trace { attempts, snapshots } = Trace::parse(log).unwrap();
        let told = attempts.iter().map(|it| (it.rewrite.cpp_name(), it.parent, it.caller, it.outcome));
        let expected = [
            ("ns::P".to_owned(), None, Caller::Driver, Outcome::Failed),
            ("a.c::fold".to_owned(), Some(0), Caller::Other, Outcome::Applied),
            ("ns::P".to_owned(), None, Caller::Conversion, Outcome::Unfinished),
        ];
        assert_eq!(Vec::from_iter(told), expected);
        assert_eq!(snapshots, [Some("before".to_owned()), None]);
        assert!(Trace::parse(&format!("{log}!\n")).is_none() && Trace::parse("+\n").is_none());
    }

    #[test]
    fn a_key_is_the_same_whichever_compiler_built_the_pattern() {
        assert_eq!(
            key_of("(anonymous namespace)::Narrow<mlir::arith::AddIOp, a::B<int>>"),
            "Narrow<AddIOp,B<int>>"
        );
        assert_eq!(key_of("{anonymous}::Narrow<arith::AddIOp, a::B<int> >"), "Narrow<AddIOp,B<int>>");
    }
}
