//! A structured op as a nest of loops, before the sizes of its operands are known.

use itertools::Itertools;
use mlir_hunt_ir::{AffineExpr, AffineOperator, Attribute, Block, Region, Value};

use crate::outcome::{Checked, OrUnsupported};
use crate::step::Step;

/// For each dimension of an operand, its index in terms of the loops.
pub type Map = Vec<AffineExpr>;

pub struct Nest<'m> {
    pub inputs: &'m [Value],
    pub outputs: &'m [Value],
    pub body: &'m Region,
    /// The body's only one.
    pub block: &'m Block,
    /// Of the inputs, and then of the outputs.
    pub maps: Vec<Map>,
    /// For each loop.
    pub is_reduction: Vec<bool>,
}

pub fn maps_of(attributes: &[Attribute]) -> Checked<Vec<Map>> {
    attributes.iter().map(|map| Ok(map.as_affine_map().or_unsupported()?.results.clone())).collect()
}

pub fn identity_maps(step: &Step, operands: &[Value]) -> Vec<Map> {
    let rank = |value| step.type_of(value).shaped().and_then(|it| it.dims.as_ref()).map_or(0, Vec::len);
    operands.iter().map(|&value| (0..rank(value)).map(AffineExpr::Dim).collect()).collect()
}

impl<'m> Nest<'m> {
    /// The loops that index no output are reductions.
    pub fn new(inputs: &'m [Value], outputs: &'m [Value], body: &'m Region, maps: Vec<Map>) -> Checked<Self> {
        let block = body.blocks.iter().exactly_one().ok();
        let block = block.filter(|_| maps.len() == inputs.len() + outputs.len()).or_unsupported()?;
        let loops = maps.iter().flatten().filter(|it| matches!(it, AffineExpr::Dim(_))).unique().count();
        let indexes_output = |dim| maps[inputs.len()..].iter().flatten().contains(&AffineExpr::Dim(dim));
        let is_reduction = (0..loops).map(|dim| !indexes_output(dim)).collect();
        Ok(Self { inputs, outputs, body, block, maps, is_reduction })
    }

    /// From subscripts as in `mk,kn->mn`, with a letter for each loop. A capital in an input is a sliding window: `H` is
    /// `H * stride + h * dilation`. A list of `strides` or `dilations` may be one number for all windows, or none for 1.
    pub fn of_subscripts(
        inputs: &'m [Value],
        outputs: &'m [Value],
        body: &'m Region,
        subscripts: &str,
        [strides, dilations]: [&[u64]; 2],
    ) -> Checked<Self> {
        let (read, written) = subscripts.split_once("->").or_unsupported()?;
        let loops =
            written.chars().chain(read.chars()).filter(char::is_ascii_alphabetic).unique().collect_vec();
        let dim = |letter| AffineExpr::Dim(loops.iter().take_while(|&&it| it != letter).count());
        let index = |letter: char| {
            let Some(window) = written.chars().filter(char::is_ascii_uppercase).position(|it| it == letter)
            else {
                return dim(letter);
            };
            let scaled = |letter, factors: &[u64]| {
                let factor = factors.get(window).or(factors.first()).map_or(1, |&it| it as i64);
                dim(letter).apply(AffineOperator::Mul, AffineExpr::Constant(factor))
            };
            scaled(letter, strides).apply(AffineOperator::Add, scaled(letter.to_ascii_lowercase(), dilations))
        };
        let maps = read.split(',').map(|operand| operand.chars().map(index).collect());
        Self::new(inputs, outputs, body, maps.chain([written.chars().map(dim).collect()]).collect())
    }

    pub fn operands(&self) -> impl Iterator<Item = Value> + use<'m> {
        self.inputs.iter().chain(self.outputs).copied()
    }

    /// The body's argument for an operand, if the body uses it.
    pub fn argument(&self, step: &Step, operand: usize) -> Option<Value> {
        self.block.arguments.get(operand).copied().filter(|&argument| step.world.is_used(argument))
    }
}
