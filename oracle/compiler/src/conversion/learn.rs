//! Finds out how a subject differs from the reference, by having both read the same custom syntax.

use std::collections::BTreeMap;

use itertools::Itertools;
use mlir_hunt_ir::{Module, Op};
use mlir_hunt_ops::{Drift, NumberedEnum};

use super::{Change, Conversion, prints, rewrites};
use crate::protocol::Failure;

/// Has a compiler read some text, and returns its generic form. `None` if it is refused.
pub type Reader<'a> = &'a mut dyn FnMut(&str) -> Result<Option<Module>, Failure>;

pub fn learn(subject: Reader, reference: Reader) -> Result<Conversion, Failure> {
    let mut conversion = Conversion::default();
    for drift in Drift::all() {
        let Drift::Sample(sample) = drift else { continue };
        let Some((ours, theirs)) = reference(sample)?.zip(subject(sample)?) else { continue };
        for (ours, theirs) in
            ours.ops().zip(theirs.ops()).take_while(|(ours, theirs)| ours.name == theirs.name)
        {
            conversion.changes.entry(ours.name.to_string()).or_default().learn_from(ours, theirs);
        }
    }
    for drift in Drift::all() {
        let Drift::Numbered(known) = drift else { continue };
        let (ours, theirs) = (numbers(known, reference)?, numbers(known, subject)?);
        if ours != theirs && theirs.iter().any(Option::is_some) {
            let numbers: BTreeMap<_, _> =
                ours.into_iter().zip(theirs).filter_map(|(a, b)| Some((a?, b))).collect();
            for &(op, property) in known.users {
                let change = conversion.changes.entry(op.to_owned()).or_default();
                change.renumbered.insert(property.to_owned(), numbers.clone());
            }
        }
    }
    conversion.changes.retain(|_, change| *change != Change::default());
    for rewrite in rewrites() {
        let Some(mut sample) = reference(rewrite.sample)? else { continue };
        let as_it_is = sample.to_string();
        sample.root.walk_mut(&mut |op| _ = op.is(rewrite.op).then(|| (rewrite.to_subject)(op)));
        if subject(&as_it_is)?.is_none() && subject(&sample.to_string())?.is_some() {
            conversion.rewritten.insert(rewrite.op.to_owned());
        }
    }
    conversion.lacks_vector_print = subject(prints::SAMPLE)?.is_none();
    Ok(conversion)
}

impl Change {
    fn learn_from(&mut self, ours: &Op, theirs: &Op) {
        let [own_sizes, sizes] =
            [ours, theirs].map(|op| op.segment_ranges().map(|it| it.len()).collect_vec());
        if !own_sizes.is_empty() && sizes.len() > own_sizes.len() && sizes.starts_with(&own_sizes) {
            self.segments = Some((own_sizes.len(), sizes.len()));
        }
        for (name, value) in theirs.properties.iter().filter(|(name, _)| ours.properties.get(name).is_none())
        {
            // A property has no dialect in its name.
            let is_alike =
                |own: &&str| own.rsplit('.').next() == Some(name) && theirs.attributes.get(own).is_none();
            match ours.attributes.iter().map(|(own, _)| own).find(is_alike) {
                Some(own) => self.promoted.insert(own.to_owned(), name.to_owned()),
                None => self.defaults.insert(name.to_owned(), value.to_string()),
            };
        }
    }
}

/// For each case.
fn numbers(known: &NumberedEnum, compiler: Reader) -> Result<Vec<Option<i64>>, Failure> {
    let mut read = |samples: &[String]| {
        let (name, property) = known.users[0];
        let number = |op: &Op| op.attribute(property)?.as_integer();
        let module = compiler(&samples.iter().map(|sample| format!("module {{ {sample} }}\n")).join(""))?;
        Ok(module.map(|module| module.ops().filter(|op| op.is(name)).map(number).collect_vec()))
    };
    let samples = (known.samples)();
    match read(&samples)? {
        Some(numbers) => Ok(numbers),
        None => samples.chunks(1).map(|case| Ok(read(case)?.and_then(|mut it| it.pop().flatten()))).collect(),
    }
}
