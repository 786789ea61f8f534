//! Additions for the interpreter, to be moved to their dialects.

use mlir_hunt_ir::{AffineMap, Attribute, Op, Region, Type, Value};

use crate::kinds::Kind;
use crate::{Flags, Keyword, OpExt, acc, affine, arith, asynchronous, cf, gpu, index, scf, vector};

// Any dialect. The interpreter's core uses `states_alignment`, so these belong outside the dialects' modules.

/// Whether an op that accesses memory promises an alignment.
pub fn states_alignment(op: &Op) -> bool {
    op.attribute("alignment").is_some()
}

/// The body of a function-like op. `None` if it is only declared.
pub fn function_body(function: &Op) -> Option<&Region> {
    function.regions.first().filter(|region| !region.blocks.is_empty())
}

impl<K: Keyword> Flags<K> {
    /// In MLIR's order, and then one `None` if it has any that only another version knows.
    pub fn cases(self) -> impl Iterator<Item = Option<K>> {
        let known: Vec<K> = K::ALL.iter().copied().filter(|&flag| self.contains(flag)).collect();
        // Beside `Flags`, this can be a test of the bit after the last case.
        let has_unknown = self != Self::of(Self::write(&known).as_ref());
        known.into_iter().map(Some).chain(has_unknown.then_some(None))
    }
}

// acc

/// Whether a variable's op is marked by a `declare` directive.
pub fn is_declared(variable: &Op) -> bool {
    variable.attribute(acc::DECLARE).is_some()
}

/// Whether a compute construct is combined with its loop.
pub fn is_combined(construct: &Op) -> bool {
    construct.view().is_some_and(acc::KernelsOrParallel::combined)
        || construct.view().is_some_and(acc::Serial::combined)
}

pub fn has_if_present(op: &Op) -> bool {
    op.view().is_some_and(acc::Update::if_present) || op.view().is_some_and(acc::HostData::if_present)
}

/// A recipe of any kind.
#[derive(Clone, Copy, Debug)]
pub struct Recipe<'a> {
    pub init: &'a Region,
    /// Of a firstprivate.
    pub copy: Option<&'a Region>,
    /// Of a reduction.
    pub combiner: Option<(Option<acc::ReductionOperator>, &'a Region)>,
    pub destroy: &'a Region,
}

impl<'a> Recipe<'a> {
    pub fn of(op: &'a Op) -> Option<Self> {
        let plain = |init, destroy| Self { init, copy: None, combiner: None, destroy };
        if let Some(it) = op.view::<acc::FirstprivateRecipe>() {
            Some(Self { copy: Some(it.copy_region()), ..plain(it.init_region(), it.destroy_region()) })
        } else if let Some(it) = op.view::<acc::ReductionRecipe>() {
            let combiner = Some((it.reduction_operator(), it.combiner_region()));
            Some(Self { combiner, ..plain(it.init_region(), it.destroy_region()) })
        } else {
            op.view::<acc::PrivateRecipe>().map(|it| plain(it.init_region(), it.destroy_region()))
        }
    }
}

// affine

/// The lower or the upper bounds of an `affine.parallel`.
#[derive(Clone, Debug)]
pub struct ParallelBounds<'a> {
    pub map: &'a AffineMap,
    pub operands: &'a [Value],
    /// For each induction variable, how many of the map's results bound it.
    pub group_lengths: Vec<usize>,
}

impl<'a> affine::Parallel<'a> {
    pub fn step_sizes(self) -> Option<Vec<i64>> {
        self.steps()?.iter().map(Attribute::as_integer).collect()
    }

    pub fn lower_bounds(self) -> Option<ParallelBounds<'a>> {
        self.bounds(self.lower_bounds_map()?, self.split_operands()?.0, self.lower_bounds_groups()?)
    }

    pub fn upper_bounds(self) -> Option<ParallelBounds<'a>> {
        self.bounds(self.upper_bounds_map()?, self.split_operands()?.1, self.upper_bounds_groups()?)
    }

    fn split_operands(self) -> Option<(&'a [Value], &'a [Value])> {
        let lower = self.lower_bounds_map()?;
        self.map_operands().split_at_checked(lower.dims + lower.symbols)
    }

    fn bounds(
        self,
        map: &'a AffineMap,
        operands: &'a [Value],
        groups: &Attribute,
    ) -> Option<ParallelBounds<'a>> {
        let Attribute::Dense(lengths, _) = groups else { return None };
        // A splat has one element.
        let lengths = lengths.iter().cycle().take(self.steps()?.len());
        Some(ParallelBounds {
            map,
            operands,
            group_lengths: lengths.map(|&length| length as usize).collect(),
        })
    }
}

// arith. As with MLIR's interfaces, an op of any dialect may have these flags.

pub fn fast_math_flags(op: &Op) -> Flags<arith::FastMathFlags> {
    Flags::of(op.attribute("fastmath"))
}

pub fn overflow_flags(op: &Op) -> Flags<arith::IntegerOverflowFlags> {
    Flags::of(op.attribute("overflowFlags"))
}

pub fn is_exact(op: &Op) -> bool {
    op.attribute("isExact").is_some()
}

// async

impl asynchronous::CoroSuspend<'_> {
    pub fn suspend_dest(self) -> Option<usize> {
        self.successors.first().copied()
    }

    pub fn resume_dest(self) -> Option<usize> {
        self.successors.get(1).copied()
    }
}

// cf

impl cf::Branch<'_> {
    pub fn dest(self) -> Option<usize> {
        self.successors.first().copied()
    }
}

impl cf::CondBranch<'_> {
    pub fn true_dest(self) -> Option<usize> {
        self.successors.first().copied()
    }

    pub fn false_dest(self) -> Option<usize> {
        self.successors.get(1).copied()
    }
}

impl cf::Switch<'_> {
    pub fn default_dest(self) -> Option<usize> {
        self.successors.first().copied()
    }

    pub fn case_dest(self, case: usize) -> Option<usize> {
        self.successors.get(1 + case).copied()
    }
}

// gpu

pub fn is_gpu_token(ty: &Type) -> bool {
    matches!(ty, Type::Opaque(text) if &**text == "!gpu.async.token")
}

/// Whether a memref lies in the workgroup's address space, by its name or by NVVM's number for it.
pub fn is_workgroup_memory(ty: &Type) -> bool {
    let is_it = |space: &Attribute| {
        space.as_integer() == Some(3) || space.keywords().eq([gpu::AddressSpace::Workgroup.keyword()])
    };
    ty.shaped().is_some_and(|shaped| shaped.parameters.iter().any(is_it))
}

/// What a function states of the launches in which it runs.
#[derive(Clone, Copy, Debug)]
pub struct KnownSize<'a> {
    /// The attribute's, without a dialect's prefix.
    pub name: &'a str,
    pub of: gpu::LaunchArgument,
    pub sizes: &'a [i64],
}

/// They are properties of a `gpu.func`, and discardable attributes of any other function.
pub fn known_sizes(function: &Op) -> impl Iterator<Item = KnownSize<'_>> {
    function.all_attributes().filter_map(|(name, value)| {
        let name = name.strip_prefix("gpu.").unwrap_or(name);
        let of = match name {
            "known_grid_size" => gpu::LaunchArgument::GridSize,
            "known_block_size" => gpu::LaunchArgument::BlockSize,
            "known_cluster_size" => gpu::LaunchArgument::ClusterSize,
            _ => return None,
        };
        Some(KnownSize { name, of, sizes: value.as_integers()? })
    })
}

impl<'a> gpu::Kernel<'a> {
    /// Of what a `gpu.launch_func` names. A function of another dialect has no attributions.
    pub fn of_function(function: &'a Op) -> Option<Self> {
        if function.isa::<gpu::Func>() {
            return Self::of(function);
        }
        let body = function_body(function)?;
        Some(Self { body, arguments: &body.blocks[0].arguments, workgroup: &[], private: &[] })
    }
}

// index

impl From<index::IndexCmpPredicate> for arith::CmpIPredicate {
    fn from(predicate: index::IndexCmpPredicate) -> Self {
        use index::IndexCmpPredicate as Index;
        match predicate {
            Index::Eq => Self::Eq,
            Index::Ne => Self::Ne,
            Index::Slt => Self::Slt,
            Index::Sle => Self::Sle,
            Index::Sgt => Self::Sgt,
            Index::Sge => Self::Sge,
            Index::Ult => Self::Ult,
            Index::Ule => Self::Ule,
            Index::Ugt => Self::Ugt,
            Index::Uge => Self::Uge,
        }
    }
}

// llvm

/// Whether a function of any dialect is called through a C wrapper.
pub fn emits_c_interface(function: &Op) -> bool {
    function.attribute("llvm.emit_c_interface").is_some()
}

// scf

impl<'a> scf::Parallel<'a> {
    /// Its terminator.
    pub fn reduce(self) -> Option<scf::Reduce<'a>> {
        self.body().blocks.first()?.ops.last()?.view()
    }
}

// vector

impl vector::Print<'_> {
    /// True too of one that is not UTF-8, and so cannot be read as text.
    pub fn has_string_literal(self) -> bool {
        self.attribute("stringLiteral").is_some()
    }
}
