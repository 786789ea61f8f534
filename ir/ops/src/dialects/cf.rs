//! `cf`.

use mlir_hunt_ir::{Attribute, Value};

use crate::kinds::*;
use crate::{Dialect, Drift};

pub const DIALECT: Dialect = Dialect { namespace: "cf", ops: &[OPS], drift: &[DRIFT] };

ops! {
    Assert = "cf.assert" { operands(arg: One) properties(msg = "msg": Text) }
    Branch = "cf.br" { traits(Pure, Terminator) operands(dest_operands: Variadic) }
    CondBranch = "cf.cond_br" {
        traits(Pure, Terminator)
        operands(condition: One, true_dest_operands: Variadic, false_dest_operands: Variadic)
    }
    Switch = "cf.switch" {
        traits(Pure, Terminator)
        operands(flag: One, default_operands: Variadic, case_operands: Variadic)
        properties(
            case_values = "case_values": Any, case_operand_segments = "case_operand_segments": I32Array
        )
    }
}

impl<'a> Switch<'a> {
    /// The bits of each case's value, with the operands that go to its block, which is successor 1 for the first case.
    /// `None` if the op is malformed.
    pub fn cases(self) -> Option<Vec<(u64, &'a [Value])>> {
        let values = match self.case_values() {
            Some(Attribute::Dense(values, _)) => values,
            Some(_) => return None,
            None => return Some(Vec::new()),
        };
        let mut rest = self.case_operands();
        let lengths = self.case_operand_segments()?.iter();
        values
            .iter()
            .zip(lengths)
            .map(|(&value, &length)| Some((value, rest.split_off(..length as usize)?)))
            .collect()
    }
}

impl Branch<'_> {
    pub fn dest(self) -> Option<usize> {
        self.successors.first().copied()
    }
}

impl CondBranch<'_> {
    pub fn true_dest(self) -> Option<usize> {
        self.successors.first().copied()
    }

    pub fn false_dest(self) -> Option<usize> {
        self.successors.get(1).copied()
    }
}

impl Switch<'_> {
    pub fn default_dest(self) -> Option<usize> {
        self.successors.first().copied()
    }

    pub fn case_dest(self, case: usize) -> Option<usize> {
        self.successors.get(1 + case).copied()
    }
}

const DRIFT: &[Drift] = &[Drift::Probe("cf.br ^next ^next:")];
