//! The ops of a pass's input that it has erased, changed or moved. Ops have no identity across a pass, so an op counts as
//! touched if the output has fewer that look like it, in its surroundings.

use std::hash::{BuildHasher, Hash};

use mlir_hunt_ir::{Module, Op, Value};
use mlir_hunt_ops::{OpExt, Trait};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub struct Touched {
    /// In the order in which ops print.
    pub position: usize,
    /// Stands for the op's name and keywords, its parent's name and those of its operands' ops. A new one is most likely a new rewrite.
    pub situation: u64,
}

/// An op's situation, and all that it looks like.
struct Look {
    touched: Touched,
    details: u64,
}

fn hash(parts: impl Hash) -> u64 {
    FxBuildHasher.hash_one(parts)
}

impl Touched {
    pub fn between(before: &Module, after: &Module) -> Vec<Self> {
        let (looks, mut surplus) = (looks_of(before), FxHashMap::<u64, i64>::default());
        looks.iter().for_each(|look| *surplus.entry(look.details).or_default() += 1);
        looks_of(after).iter().for_each(|look| *surplus.entry(look.details).or_default() -= 1);
        looks.into_iter().filter(|look| surplus[&look.details] > 0).map(|look| look.touched).collect()
    }
}

fn looks_of(module: &Module) -> Vec<Look> {
    let mut walk = Walk { module, makers: FxHashMap::default(), looks: Vec::new(), position: 0 };
    walk.visit_inside(&module.root);
    walk.looks
}

struct Walk<'m> {
    module: &'m Module,
    /// For each result, its op's name and a hash of that op by itself.
    makers: FxHashMap<Value, (&'m str, u64)>,
    looks: Vec<Look>,
    position: usize,
}

impl<'m> Walk<'m> {
    fn visit_inside(&mut self, parent: &'m Op) {
        for block in parent.blocks() {
            // Of the last op with an effect, so that a move shows.
            let mut predecessor = 0;
            for op in &block.ops {
                let types = Vec::from_iter(op.results.iter().map(|&result| self.module.type_of(result)));
                let own = hash((&op.name, &op.properties, types));
                let (names, makers): (Vec<_>, Vec<_>) = op
                    .operands
                    .iter()
                    .map(|operand| self.makers.get(operand).copied().unwrap_or_default())
                    .unzip();
                let follows = if op.has(Trait::Pure) { 0 } else { std::mem::replace(&mut predecessor, own) };
                // Constants are moved and merged by nearly any pass, and symbols have no place.
                if !op.has(Trait::ConstantLike) && op.symbol_name().is_none() {
                    let keywords = Vec::from_iter(op.properties.iter().flat_map(|(_, it)| it.keywords()));
                    let touched = Touched {
                        position: self.position,
                        situation: hash((&op.name, &parent.name, names, keywords)),
                    };
                    self.looks
                        .push(Look { details: hash((touched.situation, own, makers, follows)), touched });
                }
                self.makers.extend(op.results.iter().map(|&result| (result, (&*op.name, own))));
                self.position += 1;
                self.visit_inside(op);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn touched(before: &str, after: &str) -> Vec<usize> {
        Touched::between(&before.parse().unwrap(), &after.parse().unwrap())
            .iter()
            .map(|it| it.position)
            .collect()
    }

    #[test]
    fn an_op_is_touched_if_it_goes_or_moves_and_so_is_its_user() {
        let [a, b, c] =
            [r#"%a = "t.a"() : () -> i8 "#, r#"%b = "t.b"() : () -> i8 "#, r#""t.c"(%b) : (i8) -> () "#];
        let whole = [a, b, c].concat();
        assert!(touched(&whole, &whole).is_empty());
        assert_eq!(touched(&whole, &[a, b].concat()), [2]);
        assert_eq!(touched(&whole, &[b, c, a].concat()), [0, 1]);
        assert_eq!(touched(&whole, &whole.replace("t.b", "t.other")), [1, 2]);
    }
}
