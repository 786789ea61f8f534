//! Runs a program and what the passes made of it on other inputs.
//!
//! A program's inputs are its public globals that may be written, whose contents no pass may rely on. So the passes' output
//! holds for any contents, and need not be made again. The search walks from input to input, among those that are defined.

use mlir_hunt_interpreter::{FaultKind, interpret_with};
use mlir_hunt_ir::{Attribute, Module, Op, Type};
use mlir_hunt_ops::{OpExt, memref};

use crate::{Case, Feedback, Observed};

/// For the program. A longer run is no better a test.
const FUEL: u64 = 30_000;
const FUEL_OF_OUTPUT: u64 = 50 * FUEL;

/// Gives a number below a bound.
pub type Luck<'a> = &'a mut dyn FnMut(usize) -> usize;

fn contents_of(op: &Op) -> Option<(&str, &Attribute)> {
    let global = op
        .view::<memref::Global>()
        .filter(|it| !it.constant() && op.symbol_visibility().is_none_or(|it| it == "public"))?;
    Some((global.sym_name()?, global.initial_value().filter(|it| matches!(it, Attribute::Dense(..)))?))
}

fn set_contents(module: &mut Module, name: &str, contents: &Attribute) {
    for op in module.root.blocks_mut().flat_map(|block| &mut block.ops) {
        if contents_of(op).is_some_and(|(own, _)| own == name) {
            memref::Global::set_initial_value(op, contents.clone());
        }
    }
}

/// At an edge, small, or near what it was.
fn other_number(bits: u64, element: &Type, below: Luck) -> Option<u64> {
    let (edge, small) = (element.edge_bits(below)?, below(12) as i64 - 4);
    if let Type::Float(kind) = element {
        let numbers =
            [kind.decode(edge), kind.decode(edge), kind.decode(edge), small as f64, -kind.decode(bits)];
        return kind.try_encode(numbers[below(numbers.len())]);
    }
    let numbers =
        [edge, edge, edge, edge, small as u64, small as u64, bits.wrapping_add(1), bits.wrapping_sub(1)];
    Some(numbers[below(numbers.len())] & u64::MAX >> (64 - element.bit_width()?))
}

fn varied(contents: &Attribute, below: Luck) -> Option<Attribute> {
    let Attribute::Dense(elements, ty) = contents else { return None };
    let (position, mut elements) = (below(elements.len()), elements.to_vec());
    *elements.get_mut(position)? = other_number(*elements.get(position)?, ty.element(), below)?;
    Some(Attribute::Dense(elements.into(), ty.clone()))
}

impl Feedback {
    /// The case's program with inputs on which the output of its passes seems to be wrong, if one of `tries` finds some.
    pub fn other_inputs_that_fail(&self, case: &Case, tries: usize, below: Luck) -> Option<Module> {
        let output = self.last_output.as_deref().filter(|_| case.route.reference_lowering().is_empty())?;
        let is_kept = |input: &(&str, &Attribute)| output.symbol(input.0).and_then(contents_of).is_some();
        let inputs = case.program.body().iter().filter_map(contents_of).filter(is_kept);
        let mut inputs = Vec::from_iter(inputs.map(|(name, contents)| (name, contents.clone())));
        let (mut program, mut output) =
            (!inputs.is_empty()).then(|| (case.program.clone(), output.clone()))?;
        let run = |module: &Module, fuel| {
            let run = interpret_with(module, fuel, case.route.memory_model());
            run.ending.map(|ending| Observed { output: run.output, ending })
        };
        for _ in 0..tries {
            // Many at once get further, and few are more often defined.
            let count = 1 + below(inputs.len()).min(below(inputs.len()));
            let mut next = inputs.clone();
            for _ in 0..count {
                let (_, contents) = &mut next[below(inputs.len())];
                *contents = varied(contents, below).unwrap_or_else(|| contents.clone());
            }
            next.iter().for_each(|(name, contents)| set_contents(&mut program, name, contents));
            let Ok(expected) = run(&program, FUEL) else { continue };
            inputs = next;
            inputs.iter().for_each(|(name, contents)| set_contents(&mut output, name, contents));
            match run(&output, FUEL_OF_OUTPUT) {
                Ok(actual) if actual.agrees_with(&expected) => {}
                Err(fault)
                    if matches!(
                        fault.kind,
                        FaultKind::Unsupported | FaultKind::Unspecified | FaultKind::Limit
                    ) => {}
                _ => return Some(program),
            }
        }
        None
    }
}
