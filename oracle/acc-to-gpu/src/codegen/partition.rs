//! Shares loops among blocks and threads, which `acc-cg-to-gpu` expects and no pass of MLIR does.
//!
//! That pass runs all code outside a shared loop in every thread, and combines reductions without atomics. So a region gets
//! several blocks, or several threads, only where that is plainly harmless. One of each is always right.

use mlir_hunt_ir::{Attribute, Block, Module, Op, Type, Value};
use mlir_hunt_ops::{OpExt, Trait, acc, memref, scf};
use rustc_hash::FxHashSet;

use super::{
    COMPUTE_REGION, FIRSTPRIVATE_MAP, PAR_DIMS, PAR_WIDTH, REDUCTION_ACCUMULATE, REDUCTION_COMBINE,
    REDUCTION_COMBINE_REGION, REDUCTION_INIT, Rewriter, is_shared_loop, only_block, rewrite,
};
use crate::Lowered;
use crate::builder::Build;

/// A dimension of a launch, with its width where it is used.
type Dimension = (&'static str, i64);
const GANGS: Dimension = ("block_x", 3);
const LANES: Dimension = ("thread_x", 32);

pub fn partition(program: &Module) -> Lowered<Module> {
    let stated = program.ops().filter(|op| op.is(PAR_WIDTH) && !op.operands.is_empty());
    let stated_gangs: FxHashSet<Value> =
        stated.filter(|op| names(op.attribute("par_dim"), GANGS)).map(|op| op.results[0]).collect();
    rewrite(program, &|rewriter, op| match &*op.name {
        FIRSTPRIVATE_MAP => rewriter.snapshot(&op),
        COMPUTE_REGION if origin(&op) == Some(acc::Routine::NAME) => {
            let mut op = op;
            rewriter.share_loops(&mut op, &[]).map(|()| rewriter.push(op))
        }
        COMPUTE_REGION if !uses_widths(&op) => {
            // A program may rely on having no more gangs than it asks for.
            let asked = op.operands.iter().copied().find(|width| stated_gangs.contains(width));
            rewriter.partition_region(op, asked)
        }
        _ => {
            rewriter.push(op);
            Ok(())
        }
    })
}

fn origin(region: &Op) -> Option<&str> {
    region.attribute("origin")?.as_str()
}

fn width_count(region: &Op) -> usize {
    region.segment(0).unwrap_or_default().len()
}

/// Whether each shared loop has one dimension, and as many iterations as that has processors.
pub fn is_partitioned(program: &Module) -> bool {
    program.ops().filter(|op| op.is(COMPUTE_REGION)).all(|region| {
        let widths = &region.regions[0].entry_arguments()[..width_count(region)];
        region
            .walk()
            .filter(|op| is_shared_loop(op))
            .all(|it| matches!(it.operands[..], [_, end, _] if widths.contains(&end)))
    })
}

fn uses_widths(region: &Op) -> bool {
    let widths = region.blocks().flat_map(|block| block.arguments.iter().take(width_count(region)));
    widths.into_iter().any(|width| region.walk().any(|op| op.operands.contains(width)))
}

fn names(dimensions: Option<&Attribute>, (name, _): Dimension) -> bool {
    dimensions.is_some_and(|it| it.keywords().any(|own| own == name))
}

fn is_shared_by(op: &Op, dimension: Dimension) -> bool {
    is_shared_loop(op) && names(op.attribute(PAR_DIMS), dimension)
}

fn allocas(op: &Op) -> FxHashSet<Value> {
    op.walk().filter(|op| op.isa::<memref::Alloca>()).map(|op| op.results[0]).collect()
}

/// Whether each of several may run `op`, and only its share of the one loop in it that `dimension` shares.
fn may_be_repeated(op: &Op, dimension: Dimension, own: &FxHashSet<Value>) -> bool {
    if is_shared_by(op, dimension) {
        // Each has its own copy of what is allocated outside the loop. The lanes of a gang should have one.
        let (inner, is_for_gangs) = (allocas(op), dimension == GANGS);
        let is_read = |user: &Op, value: &Value| {
            !own.contains(value) || inner.contains(value) || user.isa::<memref::Load>()
        };
        return is_for_gangs || op.walk().all(|user| user.operands.iter().all(|it| is_read(user, it)));
    }
    let accessed = op.view().map(memref::Load::memref).or(op.view().map(memref::Store::memref));
    let is_harmless = op.has(Trait::Pure)
        || op.has(Trait::Terminator)
        || op.isa::<memref::Alloca>()
        || op.dialect() == "arith";
    let mut inside = op.blocks().flat_map(|block| &block.ops);
    (is_harmless
        || accessed.is_some_and(|it| own.contains(&it))
        || op.is(COMPUTE_REGION)
        || is_shared_by(op, GANGS))
        && inside.all(|op| may_be_repeated(op, dimension, own))
}

fn may_share(region: &Op, dimension: Dimension) -> bool {
    let is_opaque = |op: &Op| {
        [REDUCTION_INIT, REDUCTION_ACCUMULATE, REDUCTION_COMBINE, REDUCTION_COMBINE_REGION]
            .contains(&&*op.name)
            || op.attribute("callee").is_some()
    };
    origin(region) == Some(acc::Parallel::NAME)
        && region.walk().filter(|op| is_shared_by(op, dimension)).count() == 1
        && !region.walk().any(is_opaque)
        && may_be_repeated(region, dimension, &allocas(region))
}

impl Rewriter {
    fn partition_region(&mut self, mut region: Op, asked_gangs: Option<Value>) -> Lowered {
        let is_used = [GANGS, LANES].map(|dimension| may_share(&region, dimension));
        let launch = [0, 1].map(|nth| match (asked_gangs, [GANGS, LANES][nth]) {
            (Some(asked), GANGS) if is_used[nth] => asked,
            (_, (name, width)) => {
                let width = self.index(if is_used[nth] { width } else { 1 });
                let dimension = Attribute::opaque(&format!("#acc.par_dim<{name}>"));
                self.emit(
                    Op::new(PAR_WIDTH).with_operands(&[width]).with_property("par_dim", dimension),
                    Type::Index,
                )
            }
        });
        let widths = [(); 2].map(|()| self.new_value(Type::Index));
        let used = Vec::from_iter(
            [0, 1].into_iter().filter(|&nth| is_used[nth]).map(|nth| ([GANGS, LANES][nth], widths[nth])),
        );
        self.share_loops(&mut region, &used)?;
        let Block { mut arguments, ops } = only_block(&mut region)?;
        arguments.splice(..width_count(&region), widths);
        region.regions[0].blocks.push(Block { arguments, ops });
        let [inputs, stream] = [1, 2].map(|group| region.segment(group).unwrap_or_default().to_vec());
        region.operands.clear();
        self.push(region.with_segments(&[&launch, &inputs, &stream]));
        Ok(())
    }

    /// Loops for other dimensions than these run in sequence.
    fn share_loops(&mut self, region: &mut Op, used: &[(Dimension, Value)]) -> Lowered {
        self.change_inside(region, &|this, op| {
            if !is_shared_loop(&op) {
                this.push(op);
                return Ok(());
            }
            let own =
                Vec::from_iter(used.iter().copied().filter(|&(dimension, _)| is_shared_by(&op, dimension)));
            this.share_loop(op, &own, None)
        })
    }

    /// A loop over each of these dimensions, around the share of one processor.
    fn share_loop(
        &mut self,
        shared: Op,
        dimensions: &[(Dimension, Value)],
        share: Option<[Value; 2]>,
    ) -> Lowered {
        let Some((&((name, _), width), inner)) = dimensions.split_first() else {
            return self.run_share(shared, share);
        };
        let (id, [zero, one]) = (self.new_value(Type::Index), [0, 1].map(|number| self.index(number)));
        let body = self.block(&[id], |this| {
            let share = share.map_or([id, width], |[first, count]| {
                let skipped = this.multiply(first, width);
                [this.add(skipped, id), this.multiply(count, width)]
            });
            this.share_loop(shared, inner, Some(share)).map(|()| this.push(scf::Reduce::build()))
        })?;
        let mut op =
            Op::new(scf::Parallel::NAME).with_segments(&[&[zero], &[width], &[one], &[]]).with_region(body);
        op.attributes.set(PAR_DIMS, Attribute::opaque(&format!("#acc<par_dims[{name}]>")));
        self.push(op);
        Ok(())
    }
}
