//! Recipes for private copies and reductions, one for each kind and type.

use mlir_hunt_ir::{Dim, Op, Type, Value};
use mlir_hunt_ops::acc::{Group, ReductionOperator};
use mlir_hunt_ops::{Keyword, acc, arith};

use crate::Generator;
use crate::base::Loops;
use crate::builder::width_of;
use crate::dialects::memref::allocation;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Operator {
    kind: ReductionOperator,
    pub op: &'static str,
}

pub const OPERATORS: [Operator; 7] = [
    Operator { kind: ReductionOperator::Add, op: arith::AddI::NAME },
    Operator { kind: ReductionOperator::Mul, op: arith::MulI::NAME },
    Operator { kind: ReductionOperator::Max, op: arith::MaxSI::NAME },
    Operator { kind: ReductionOperator::Min, op: arith::MinSI::NAME },
    Operator { kind: ReductionOperator::Iand, op: arith::AndI::NAME },
    Operator { kind: ReductionOperator::Ior, op: arith::OrI::NAME },
    Operator { kind: ReductionOperator::Xor, op: arith::XOrI::NAME },
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recipe {
    Private,
    Firstprivate,
    Reduction(Operator),
}

impl Operator {
    fn identity(self, ty: &Type) -> i64 {
        let least = -1 << (width_of(ty) - 1);
        match self.kind {
            ReductionOperator::Mul => 1,
            ReductionOperator::Max => least,
            ReductionOperator::Min => !least,
            ReductionOperator::Iand => -1,
            _ => 0,
        }
    }
}

impl Recipe {
    pub fn group(self) -> Group {
        match self {
            Self::Private => Group::Private,
            Self::Firstprivate => Group::Firstprivate,
            Self::Reduction(_) => Group::Reduction,
        }
    }

    fn op(self) -> &'static str {
        match self {
            Self::Private => acc::Private::NAME,
            Self::Firstprivate => acc::Firstprivate::NAME,
            Self::Reduction(_) => acc::Reduction::NAME,
        }
    }
}

/// A recipe sees the sizes of a variable only through its type.
pub fn has_recipes(ty: &Type) -> bool {
    ty.shaped().and_then(|shaped| shaped.dims.as_ref()).is_some_and(|dims| !dims.contains(&Dim::Dynamic))
}

impl Generator<'_, '_> {
    pub(super) fn some_operator(&mut self) -> Operator {
        if self.one_in(2) { OPERATORS[0] } else { self.pick(&OPERATORS) }
    }

    /// The entry op of a clause that makes a variable private. With `bounds`, the recipe treats only that section.
    pub(super) fn privatise(&mut self, recipe: Recipe, variable: Value, bounds: &[Value]) -> Value {
        let ty = self.type_of(variable);
        let operator = if let Recipe::Reduction(operator) = recipe { operator.kind.keyword() } else { "" };
        let name = format!("{}_{operator}_{}_{ty}", recipe.op(), bounds.len()).replace(['.', '<', '>'], "_");
        if self.state.acc.recipes.insert(name.clone()) {
            let (scope, emitted) = (std::mem::take(&mut self.scope), self.emitted);
            let op = self.recipe(recipe, &name, &ty, &self.types_of(bounds));
            self.module.push(op);
            // They are boilerplate, and should not crowd out the rest of a small program.
            (self.scope, self.emitted) = (scope, emitted);
        }
        self.entry_op(recipe.op(), variable, |op| op.bounds(bounds).recipe(vec![name.into()]))
    }

    /// Emits `visit` for each element, or with bounds for each that is within them.
    fn for_each_within(&mut self, ty: &Type, bounds: &[Value], visit: &mut dyn FnMut(&mut Self, &[Value])) {
        let sizes = ty.shaped().and_then(|shaped| shaped.fixed_sizes()).unwrap_or_default();
        let &[bounds] = bounds else {
            return self.for_each_index(
                &sizes.iter().map(|&size| 0..size as i64).collect::<Vec<_>>(),
                &[],
                visit,
            );
        };
        let [lower, stride] = [acc::GetLowerbound::NAME, acc::GetStride::NAME]
            .map(|name| self.convert(name, &[bounds], &Type::Index));
        let end = if self.one_in(2) {
            let upper = self.convert(acc::GetUpperbound::NAME, &[bounds], &Type::Index);
            self.compute_with(arith::AddI::NAME, upper, 1)
        } else {
            let extent = self.convert(acc::GetExtent::NAME, &[bounds], &Type::Index);
            self.compute(arith::AddI::NAME, &[lower, extent])
        };
        self.emit_loop([lower, end, stride], &[], |g, counter, _| {
            visit(g, &[counter]);
            Vec::new()
        });
    }

    fn recipe(&mut self, recipe: Recipe, name: &str, ty: &Type, bounds: &[Type]) -> Op {
        let (element, arguments) = (ty.element(), self.fresh(&[std::slice::from_ref(ty), bounds].concat()));
        let init = self.region(&arguments, false, |g| {
            let copy = g.emit_one(allocation(true, &[]), ty);
            if let Recipe::Reduction(operator) = recipe {
                let identity = g.literal(operator.identity(element), element);
                g.for_each_within(ty, &arguments[1..], &mut |g, at| g.store(identity, copy, at));
            }
            g.effect(acc::Yield::NAME, &[copy]);
        });
        let arguments = self.fresh(&[&[ty.clone(), ty.clone()], bounds].concat());
        let [original, copy] = [arguments[0], arguments[1]];
        let second = self.region(&arguments, false, |g| match recipe {
            Recipe::Private => g.effect(acc::Terminator::NAME, &[]),
            Recipe::Firstprivate => {
                g.for_each_within(ty, &arguments[2..], &mut |g, at| {
                    let value = g.load(original, at);
                    g.store(value, copy, at);
                });
                g.effect(acc::Terminator::NAME, &[]);
            }
            Recipe::Reduction(operator) => {
                g.for_each_within(ty, &arguments[2..], &mut |g, at| {
                    let sides = [g.load(original, at), g.load(copy, at)];
                    let combined = g.compute(operator.op, &sides);
                    g.store(combined, original, at);
                });
                g.effect(acc::Yield::NAME, &[original]);
            }
        });
        match recipe {
            Recipe::Private => {
                let op = acc::PrivateRecipe::build().sym_name(name).ty(ty.clone()).init_region(init);
                if self.one_in(3) { op.destroy_region(second).finish() } else { op.finish() }
            }
            Recipe::Firstprivate => {
                let op = acc::FirstprivateRecipe::build().sym_name(name).ty(ty.clone()).init_region(init);
                op.copy_region(second).finish()
            }
            Recipe::Reduction(operator) => {
                let op = acc::ReductionRecipe::build().sym_name(name).ty(ty.clone()).init_region(init);
                op.reduction_operator(operator.kind).combiner_region(second).finish()
            }
        }
    }
}
