//! Finds out how a subject differs from the reference, by having both read the same custom syntax.

use std::collections::BTreeMap;

use itertools::Itertools;
use mlir_hunt_ir::{Module, Op};

use super::rewrites::REWRITES;
use super::{Change, Conversion};
use crate::protocol::Failure;

/// Has a compiler read some text, and returns its generic form. `None` if it is refused.
pub type Reader<'a> = &'a mut dyn FnMut(&str) -> Result<Option<Module>, Failure>;

const SAMPLES: &str = include_str!("samples.mlir");

/// An enum that generic form has as a bare number, which each version is free to choose.
struct Enum {
    /// An op, with `{}` for the case.
    sample: &'static str,
    cases: &'static str,
    /// The ops and their properties. The first is the sample's.
    users: &'static [(&'static str, &'static str)],
}

const ENUMS: [Enum; 4] = [
    Enum {
        sample: "arith.cmpi {}, %i, %i : i32",
        cases: "eq ne slt sle sgt sge ult ule ugt uge",
        users: &[("arith.cmpi", "predicate")],
    },
    Enum {
        sample: "arith.cmpf {}, %f, %f : f32",
        cases: "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true",
        users: &[("arith.cmpf", "predicate")],
    },
    Enum {
        sample: "arith.truncf %f {} : f32 to f16",
        cases: "to_nearest_even downward upward toward_zero to_nearest_away",
        users: &[("arith.truncf", "roundingmode")],
    },
    Enum {
        sample: "memref.atomic_rmw {} %i, %m[] : (i32, memref<i32>) -> i32",
        cases: "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori",
        users: &[("memref.atomic_rmw", "kind"), ("affine.parallel", "reductions")],
    },
];

pub fn learn(subject: Reader, reference: Reader) -> Result<Conversion, Failure> {
    let mut conversion = Conversion::default();
    for sample in SAMPLES.split("// -----") {
        let Some((ours, theirs)) = reference(sample)?.zip(subject(sample)?) else { continue };
        for (ours, theirs) in
            ours.ops().zip(theirs.ops()).take_while(|(ours, theirs)| ours.name == theirs.name)
        {
            conversion.changes.entry(ours.name.to_string()).or_default().learn_from(ours, theirs);
        }
    }
    for known in &ENUMS {
        let (ours, theirs) = (known.numbers(reference)?, known.numbers(subject)?);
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
    for rewrite in &REWRITES {
        let Some(mut sample) = reference(rewrite.sample)? else { continue };
        let as_it_is = sample.to_string();
        sample.root.walk_mut(&mut |op| _ = op.is(rewrite.op).then(|| (rewrite.to_subject)(op)));
        if subject(&as_it_is)?.is_none() && subject(&sample.to_string())?.is_some() {
            conversion.rewritten.insert(rewrite.op.to_owned());
        }
    }
    conversion.lacks_vector_print =
        subject("func.func @f(%x: i32) { vector.print %x : i32 return }")?.is_none();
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

impl Enum {
    /// For each case.
    fn numbers(&self, compiler: Reader) -> Result<Vec<Option<i64>>, Failure> {
        let mut read = |cases: &[&str]| {
            let function = |(number, case): (usize, &&str)| {
                let op = self.sample.replace("{}", case);
                // An op on floats takes only those.
                let op = if case.ends_with('f') {
                    op.replace("%i", "%f").replace("i32", "f32").replace("%m", "%n")
                } else {
                    op
                };
                format!(
                    "func.func @f{number}(%i: i32, %f: f32, %m: memref<i32>, %n: memref<f32>) {{ %r = {op} return }}"
                )
            };
            let (name, property) = self.users[0];
            let number = |op: &Op| op.attribute(property)?.as_integer();
            let module = compiler(&cases.iter().enumerate().map(function).join("\n"))?;
            Ok(module.map(|module| module.ops().filter(|op| op.is(name)).map(number).collect_vec()))
        };
        let cases = self.cases.split(' ').collect_vec();
        match read(&cases)? {
            Some(numbers) => Ok(numbers),
            None => {
                cases.chunks(1).map(|case| Ok(read(case)?.and_then(|mut it| it.pop().flatten()))).collect()
            }
        }
    }
}
