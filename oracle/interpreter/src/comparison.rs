//! Compares what two runs print.

use itertools::Itertools;

/// Whether they are equal, but for the offset and strides of a printed tensor, which the interpreter gives as `?`.
pub fn outputs_agree(a: &str, b: &str) -> bool {
    let lines_agree = |a: &str, b: &str| {
        a == b
            || [a, b].iter().any(|line| line.contains(" offset = ? "))
                && without_layout(a).is_some_and(|parts| Some(parts) == without_layout(b))
    };
    a == b
        || a.split('\n')
            .zip_longest(b.split('\n'))
            .all(|pair| pair.both().is_some_and(|(a, b)| lines_agree(a, b)))
}

/// What precedes the offset in the header of a printed memref, and its sizes.
fn without_layout(line: &str) -> Option<(&str, &str)> {
    let (start, rest) = line.split_once(" offset = ")?;
    Some((start, rest.split_once(" sizes = ")?.1.split_once(" strides = ")?.0))
}
