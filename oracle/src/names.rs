//! Sets of names of ops or passes, as data files write them.

use serde::Deserialize;

/// Each entry is a name, or has one `*` for any text.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Names(Vec<String>);

impl Names {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_dialect_of(&self, op_name: &str) -> bool {
        let dialect = |name: &'_ str| name.split('.').next().map(str::to_owned);
        self.0.iter().any(|pattern| dialect(pattern) == dialect(op_name))
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.iter().any(|pattern| match pattern.split_once('*') {
            Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
            None => pattern == name,
        })
    }
}
