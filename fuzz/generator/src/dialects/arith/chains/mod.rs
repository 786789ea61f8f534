//! Short chains of related ops, as peephole rewrites match them: each op takes the result of the last, and shares its other
//! operand or its constant with a neighbour.
//!
//! A chain begins with hidden inputs, and knows every value in it. So it needs no guards, which would stand between the ops,
//! and it sets a flag wherever that happens to hold.

mod floats;
mod integers;

use mlir_hunt_ir::{FloatKind, Op, Type, Value};

use crate::Generator;
use crate::base::Arithmetic;

#[derive(Clone)]
struct Known {
    value: Value,
    bits: u64,
    ty: Type,
    is_constant: bool,
}

struct Chain {
    /// The results so far, after the input that it began with.
    results: Vec<Known>,
    /// What each op took besides the last result.
    others: Vec<Known>,
    /// The name of the latest op.
    latest: &'static str,
}

/// Emits nothing where it does not fit.
type Link = fn(&mut Generator, &mut Chain) -> Option<()>;

pub fn of_integers(g: &mut Generator) -> Option<()> {
    let ty =
        g.pick(&[Type::I32, Type::I32, Type::int(8), Type::int(8), Type::int(16), Type::I64, Type::Index]);
    grow(g, &ty)
}

pub fn of_floats(g: &mut Generator) -> Option<()> {
    let kind = g.pick(&[FloatKind::F32, FloatKind::F32, FloatKind::F64]);
    grow(g, &Type::Float(kind))
}

fn grow(g: &mut Generator, ty: &Type) -> Option<()> {
    let mut chain = Chain { results: vec![input(g, ty)], others: Vec::new(), latest: "" };
    for _ in 0..g.within(2..=5) {
        let links = if matches!(chain.last().ty, Type::Float(_)) { floats::LINKS } else { integers::LINKS };
        let &(_, link) = g.gene.weighted(links, |link| link.0)?;
        link(g, &mut chain);
    }
    // A later op may mask a wrong result, but many rewrites want one that has no other user.
    let observes_all = g.one_in(3);
    for known in &chain.results[if observes_all { 1 } else { chain.results.len() - 1 }..] {
        let shown = g.bits_of(known.value);
        g.scope.unused.push(shown);
    }
    Some(())
}

fn input(g: &mut Generator, ty: &Type) -> Known {
    let bits = g.interesting_bits(ty);
    Known { value: g.hidden(bits as i64, ty), bits, ty: ty.clone(), is_constant: false }
}

fn constant(g: &mut Generator, bits: u64, ty: &Type) -> Known {
    Known { value: g.literal(bits as i64, ty), bits, ty: ty.clone(), is_constant: true }
}

impl Chain {
    fn last(&self) -> Known {
        self.results[self.results.len() - 1].clone()
    }

    fn push(&mut self, g: &mut Generator, op: Op, name: &'static str, bits: u64, ty: &Type) -> Option<()> {
        self.results.push(Known { value: g.emit_one(op, ty), bits, ty: ty.clone(), is_constant: false });
        self.latest = name;
        Some(())
    }

    /// An operand of the last result's type. `nearby` makes a constant, perhaps from the one before.
    fn other(&mut self, g: &mut Generator, nearby: impl FnOnce(&mut Generator, Option<u64>) -> u64) -> Known {
        let ty = self.last().ty;
        let earlier = self.results.iter().chain(&self.others).filter(|it| it.ty == ty).cloned().collect();
        let previous = self.others.last().filter(|it| it.ty == ty).cloned();
        let other = match (g.below(8), previous) {
            (0 | 1, Some(same)) => same,
            (2, _) => g.pick_recent(earlier).unwrap_or_else(|| self.last()),
            (0 | 3, _) => input(g, &ty),
            _ => {
                let bits = nearby(g, self.others.iter().rfind(|it| it.is_constant).map(|it| it.bits));
                constant(g, bits, &ty)
            }
        };
        self.others.push(other.clone());
        other
    }

    /// Of the two that were compared, or of those and a third. `holds` is the value of `condition`.
    fn select(
        &mut self,
        g: &mut Generator,
        condition: Value,
        holds: bool,
        compared: [Known; 2],
        third: Known,
    ) {
        let mut arms = compared;
        if g.one_in(3) {
            arms[g.below(2)] = third;
        }
        arms.rotate_left(g.below(2));
        let value = g.select(condition, arms[0].value, arms[1].value);
        self.results.push(Known { value, is_constant: false, ..arms[usize::from(!holds)].clone() });
    }
}
