//! Kernels that stand alone, on matrices of small whole numbers. Their products are exact in any order and any type.
//!
//! The host fills each matrix by a formula, in memory that it shares with the device, and folds the output into a digest.

use mlir_hunt_ir::{Attribute, Type, Value};
use mlir_hunt_ops::gpu::{self, AddressSpace, LaunchArgument, LaunchSizes};
use mlir_hunt_ops::{Keyword, arith, index, memref, vector};

use super::{MATRIX_ARITH_INDICES, MATRIX_ATTRIBUTIONS, MATRIX_GRIDS, MATRIX_LOOPS, SWIZZLE_ALLOCATIONS};
use crate::Generator;
use crate::base::{Arithmetic, Loops};
use crate::builder::{i64_attribute, is_float, width_of};
use crate::dialects::memref::fixed_type;

/// The greatest magnitude in a matrix that the host has filled.
pub const LARGEST_ELEMENT: i64 = 3;
/// What any use of shared memory needs at most: a tile with the widest swizzle.
const ALIGNMENT: i64 = 1024;

pub const ADD: [&str; 2] = [index::Add::NAME, arith::AddI::NAME];
const MUL: [&str; 2] = [index::Mul::NAME, arith::MulI::NAME];
const DIV: [&str; 2] = [index::DivU::NAME, arith::DivUI::NAME];
const REM: [&str; 2] = [index::RemU::NAME, arith::RemUI::NAME];

/// The kernel that is being written.
pub struct Bench {
    pub threads: i64,
    pub thread: Value,
    pub block: Value,
    /// An attribution gets only its element's alignment. So it will not do for a tile, or after an mbarrier.
    pub needs_alignment: bool,
    attributions: Vec<Value>,
}

/// How many elements of this type fill the 16 bytes to which rows are aligned.
pub fn aligned_run(element: &Type) -> i64 {
    (128 / width_of(element)).into()
}

impl Generator<'_, '_> {
    pub fn may_use_bench(&self) -> Option<()> {
        self.may_use_device().filter(|()| self.context.depth == 0)
    }

    pub fn bench_blocks(&mut self) -> i64 {
        1 + i64::from(self.tries(MATRIX_GRIDS, 2))
    }

    pub fn index(&mut self, number: i64) -> Value {
        self.literal(number, &Type::Index)
    }

    /// By the op of `index`. `convert-vector-to-gpu` takes even a scalar op of `arith` for one on matrices.
    pub fn on_indices(&mut self, [of_index, of_arith]: [&str; 2], a: Value, b: Value) -> Value {
        let name = if self.tries(MATRIX_ARITH_INDICES, 1) { of_arith } else { of_index };
        self.compute(name, &[a, b])
    }

    /// `value * factor + term`, without what changes nothing.
    pub fn scaled(&mut self, value: Value, factor: i64, term: i64) -> Value {
        let steps =
            [(MUL, factor, 1), (ADD, term, 0)].into_iter().filter(|(_, number, identity)| number != identity);
        steps.fold(value, |value, (op, number, _)| {
            let number = self.index(number);
            self.on_indices(op, value, number)
        })
    }

    pub fn quotient_and_remainder(&mut self, value: Value, divisor: i64) -> [Value; 2] {
        let divisor = self.index(divisor);
        [DIV, REM].map(|op| self.on_indices(op, value, divisor))
    }

    /// Of an index and any integer. Their order matters.
    pub fn mix_into_index(&mut self, total: Value, value: Value) -> Value {
        let (scaled, term) = (self.scaled(total, 31, 0), self.resize(value, &Type::Index, true));
        self.on_indices(ADD, scaled, term)
    }

    pub fn size_of(&self, matrix: Value) -> [i64; 2] {
        let sizes =
            self.module.type_of(matrix).shaped().and_then(|it| it.fixed_sizes()).expect("it is a matrix");
        [sizes[0] as i64, sizes[1] as i64]
    }

    /// A loop over the runs of so many elements, from the run `first`. `build` gets a row, a column and what is carried.
    fn over_runs(
        &mut self,
        (matrix, run): (Value, i64),
        (first, step): (Value, i64),
        initial: &[Value],
        build: impl FnOnce(&mut Self, [Value; 2], &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let [rows, columns] = self.size_of(matrix);
        let bounds = [first, self.index(rows * columns / run), self.index(step)];
        self.emit_loop(bounds, initial, |g, nth, carried| {
            let [row, piece] = g.quotient_and_remainder(nth, columns / run);
            let column = g.scaled(piece, run, 0);
            build(g, [row, column], carried)
        })
    }

    /// So many steps, in a loop or one after another. `step` gets its number and the result of the one before.
    pub fn repeat_steps(
        &mut self,
        count: i64,
        start: Value,
        step: impl Fn(&mut Self, Value, Value) -> Value,
    ) -> Value {
        if self.tries(MATRIX_LOOPS, 2) {
            let bounds = [0, count, 1].map(|bound| self.index(bound));
            return self.emit_loop(bounds, &[start], |g, nth, carried| vec![step(g, nth, carried[0])])[0];
        }
        (0..count).fold(start, |carried, nth| {
            let nth = self.index(nth);
            step(self, nth, carried)
        })
    }

    pub fn uninitialised_matrix(&mut self, size: [i64; 2], element: &Type) -> Value {
        self.emit_one(gpu::Alloc::build().host_shared(true), &fixed_type(&size, element, None))
    }

    /// Its period is a prime, so that no mistake by a power of two hides.
    pub fn new_matrix(&mut self, size: [i64; 2], element: &Type) -> Value {
        let matrix = self.uninitialised_matrix(size, element);
        let (zero, [down, across, start]) = (self.index(0), [(); 3].map(|()| self.within(1..=6)));
        self.over_runs((matrix, 1), (zero, 1), &[], |g, [row, column], _| {
            let (a, b) = (g.scaled(row, down, start), g.scaled(column, across, 2));
            let (product, skew) = (g.on_indices(MUL, a, b), g.compute_with(arith::ShRUI::NAME, column, 2));
            let sum = g.on_indices(ADD, product, skew);
            let residue = g.unsigned_remainder(sum, 2 * LARGEST_ELEMENT + 1);
            let centred = g.scaled(residue, 1, -LARGEST_ELEMENT);
            let number = g.number_as(centred, element);
            g.store(number, matrix, &[row, column]);
            Vec::new()
        });
        matrix
    }

    pub fn number_as(&mut self, index: Value, ty: &Type) -> Value {
        if !is_float(ty) {
            return self.resize(index, ty, true);
        }
        let whole = self.resize(index, &Type::I32, true);
        self.convert(arith::SIToFP::NAME, &[whole], ty)
    }

    /// A scalar or a splat.
    pub fn whole_number(&mut self, number: i64, ty: &Type) -> Value {
        let bits =
            if let Type::Float(kind) = ty.element() { kind.encode(number as f64) as i64 } else { number };
        self.literal(bits, ty)
    }

    /// A scalar if `run` is 1.
    pub fn load_run(&mut self, matrix: Value, place: [Value; 2], run: i64) -> Value {
        let ty = Type::vector(run as u64, self.type_of(matrix).element().clone());
        if run == 1 {
            self.load(matrix, &place)
        } else {
            self.emit_one(vector::Load::build().base(matrix).indices(&place), &ty)
        }
    }

    pub fn store_run(&mut self, value: Value, matrix: Value, place: [Value; 2]) {
        match self.type_of(value) {
            Type::Vector(_) => {
                _ = self.emit(vector::Store::build().value_to_store(value).base(matrix).indices(&place), &[])
            }
            _ => self.store(value, matrix, &place),
        }
    }

    /// The sign of a zero is not looked at.
    pub fn observe_matrix(&mut self, matrix: Value) -> Option<()> {
        let zero = self.index(0);
        let digest = self.over_runs((matrix, 1), (zero, 1), &[zero], |g, place, total| {
            let element = g.load(matrix, &place);
            let is_whole = !is_float(g.module.type_of(element));
            let whole =
                if is_whole { element } else { g.convert(arith::FPToSI::NAME, &[element], &Type::I32) };
            vec![g.mix_into_index(total[0], whole)]
        });
        self.scope.unused.push(digest[0]);
        Some(())
    }

    pub fn launch_bench(&mut self, blocks: i64, threads: i64, build: impl FnOnce(&mut Self, &mut Bench)) {
        let [one, grid, block] = [1, blocks, threads].map(|size| self.index(size));
        let sizes = LaunchSizes {
            grid: [grid, one, one],
            block: [block, one, one],
            cluster: None,
            dynamic_shared_memory: None,
        };
        let ids = self.fresh(&vec![Type::Index; LaunchArgument::count(false)]);
        let [block, thread] = [LaunchArgument::BlockId, LaunchArgument::ThreadId]
            .map(|it| it.among(&ids).expect("a launch has it")[0]);
        let mut bench = Bench { threads, thread, block, needs_alignment: false, attributions: Vec::new() };
        let outer = std::mem::take(&mut self.scope.constants);
        let mut body = self.region(&ids, false, |g| {
            build(g, &mut bench);
            g.effect(gpu::Terminator::NAME, &[]);
        });
        self.scope.constants = outer;
        body.blocks[0].arguments.extend(&bench.attributions);
        self.emit(
            gpu::Launch::build().sizes(sizes).workgroup_count(bench.attributions.len() as i64).body(body),
            &[],
        );
    }
}

impl Bench {
    pub fn shared_matrix(&mut self, g: &mut Generator, size: [i64; 2], element: &Type) -> Value {
        let ty = shared_type(&size, element);
        if g.tries(SWIZZLE_ALLOCATIONS, 1) {
            return g.emit_one(memref::Alloc::build(), &ty);
        } else if !self.needs_alignment && g.tries(MATRIX_ATTRIBUTIONS, 2) {
            let value =
                g.module.new_value(fixed_type(&size, element, Some(AddressSpace::Workgroup.encode())));
            self.attributions.push(value);
            return value;
        }
        let name = g.fresh_symbol("shared");
        let global = memref::Global::build().sym_name(&*name).sym_visibility("private").ty(ty.clone());
        g.module.push(global.initial_value(Attribute::Unit).alignment(ALIGNMENT).finish());
        g.emit_one(memref::GetGlobal::build().name(&*name), &ty)
    }

    /// The threads of a block share the runs of a matrix. `build` gets the place of one.
    pub fn share_runs(
        &self,
        g: &mut Generator,
        matrix: Value,
        run: i64,
        build: impl FnOnce(&mut Generator, [Value; 2]),
    ) {
        g.over_runs((matrix, run), (self.thread, self.threads), &[], |g, place, _| {
            build(g, place);
            Vec::new()
        });
    }

    /// By elements or by vectors, with a barrier afterwards.
    pub fn copy(&self, g: &mut Generator, source: Value, target: Value) {
        let element = g.type_of(source).element().clone();
        let run = if g.one_in(3) { aligned_run(&element) >> g.below(2) } else { 1 };
        self.share_runs(g, target, run, |g, place| {
            let value = g.load_run(source, place, run);
            g.store_run(value, target, place);
        });
        g.effect(gpu::Barrier::NAME, &[]);
    }

    pub fn stage(&mut self, g: &mut Generator, matrix: Value) -> Value {
        let shared = self.shared_matrix(g, g.size_of(matrix), &g.type_of(matrix).element().clone());
        self.copy(g, matrix, shared);
        shared
    }
}

pub fn shared_type(size: &[i64], element: &Type) -> Type {
    /// NVVM's number for shared memory, and the one that the conversion to SPIR-V takes for it.
    const WORKGROUP: i64 = 3;
    fixed_type(size, element, Some(i64_attribute(WORKGROUP)))
}
