//! The meaning of each instruction: a table for each family, from opcodes to decoders.
//!
//! A decoder takes the modifiers that it understands and returns the instruction's action. If it declines, or leaves
//! a modifier, the next row with that opcode is asked, and in the end the instruction is unsupported.

mod bits;
mod compare;
mod control;
mod convert;
pub mod copies;
mod float;
mod integer;
pub mod matrix;
pub mod mbarrier;
mod movement;
pub mod warp;

use crate::Error;
use crate::parse::Operand;
use crate::thread::{Checked, Machine};
use crate::types::Type;

type Action = Box<dyn Fn(&mut Machine) -> Checked<()> + Send>;
type Table = &'static [(&'static str, fn(&mut Syntax) -> Option<Action>)];

const TABLES: &[Table] = &[
    movement::INSTRUCTIONS,
    integer::INSTRUCTIONS,
    bits::INSTRUCTIONS,
    compare::INSTRUCTIONS,
    control::INSTRUCTIONS,
    convert::INSTRUCTIONS,
    float::INSTRUCTIONS,
    warp::INSTRUCTIONS,
    copies::INSTRUCTIONS,
    mbarrier::INSTRUCTIONS,
    matrix::mma::INSTRUCTIONS,
    matrix::wmma::INSTRUCTIONS,
    matrix::wgmma::INSTRUCTIONS,
];

pub struct Instruction {
    /// A predicate, and the value that it must have.
    pub guard: Option<(usize, bool)>,
    pub action: Action,
    /// Its line of PTX.
    pub text: Box<str>,
}

/// What is left of an instruction to be decoded.
pub struct Syntax<'a> {
    modifiers: Vec<&'a str>,
    operands: &'a [Operand],
}

impl Instruction {
    pub fn decode(line: &str, text: &str, operands: Vec<Operand>, guard: Option<(usize, bool)>) -> Self {
        let (opcode, modifiers) = text.split_once('.').unwrap_or((text, ""));
        let rows = TABLES.iter().copied().flatten().filter(|(name, _)| *name == opcode);
        let mut actions = rows.filter_map(|(_, decode)| {
            let mut syntax =
                Syntax { modifiers: modifiers.split_terminator('.').collect(), operands: &operands };
            decode(&mut syntax).filter(|_| syntax.modifiers.is_empty())
        });
        let action = actions.next().unwrap_or_else(|| {
            let error = Error::Unsupported(format!("`{text}`"));
            Box::new(move |_| Err(error.clone().into()))
        });
        Self { guard, action, text: line.into() }
    }
}

fn action(act: impl Fn(&mut Machine) -> Checked<()> + Send + 'static) -> Option<Action> {
    Some(Box::new(act))
}

impl Syntax<'_> {
    fn take<T>(&mut self, decode: impl Fn(&str) -> Option<T>) -> Option<T> {
        let (position, decoded) = self
            .modifiers
            .iter()
            .enumerate()
            .find_map(|(position, modifier)| Some((position, decode(modifier)?)))?;
        self.modifiers.remove(position);
        Some(decoded)
    }

    fn flag(&mut self, name: &str) -> bool {
        self.take(|modifier| (modifier == name).then_some(())).is_some()
    }

    fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        self.take(|modifier| choices.iter().find(|(name, _)| *name == modifier).map(|&(_, choice)| choice))
    }

    /// For modifiers that change nothing here.
    fn ignore(&mut self, names: &[&str]) {
        self.modifiers.retain(|modifier| !names.contains(modifier));
    }

    fn ty(&mut self) -> Option<Type> {
        self.take(Type::named)
    }

    fn integer_type(&mut self) -> Option<Type> {
        self.ty().filter(|ty| ty.format().is_none())
    }

    /// An integer type of one lane.
    fn scalar_type(&mut self) -> Option<Type> {
        self.integer_type().filter(|ty| ty.lanes == 1)
    }

    /// The operands from `first` on, which must be `N` plain ones.
    fn slots_from<const N: usize>(&self, first: usize) -> Option<[usize; N]> {
        let slot = |operand: &Operand| if let Operand::Slot(slot) = operand { Some(*slot) } else { None };
        self.operands.get(first..)?.iter().map(slot).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// One operand, or the elements of a vector.
    fn vector(&self, position: usize) -> Option<Vec<usize>> {
        match self.operands.get(position)? {
            Operand::Slot(slot) => Some(vec![*slot]),
            Operand::Vector(slots) => Some(slots.clone()),
            _ => None,
        }
    }

    fn target(&self) -> Option<usize> {
        if let [target] = self.vector(0)?[..] { Some(target) } else { None }
    }

    /// An instruction that sets its first operand from the other `N`. Registers keep whatever bits lie above their
    /// width, so `compute` must look only at the bits that its type has.
    fn compute<const N: usize>(&self, compute: impl Fn([u64; N]) -> u64 + Send + 'static) -> Option<Action> {
        let (target, sources) = (self.target()?, self.slots_from::<N>(1)?);
        action(move |machine| {
            machine.set(target, compute(sources.map(|source| machine.get(source))));
            Ok(())
        })
    }

    /// Like [`Self::compute`], on the numbers in each lane of the integer type that the instruction names.
    fn on_integers<const N: usize>(
        &mut self,
        compute: impl Fn([i128; N]) -> i128 + Send + 'static,
    ) -> Option<Action> {
        let ty = self.integer_type()?;
        self.compute(move |operands| {
            ty.map(operands, |lanes| compute(lanes.map(|bits| ty.read(bits))) as u64)
        })
    }
}
