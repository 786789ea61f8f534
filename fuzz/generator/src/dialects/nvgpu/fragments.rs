//! `nvgpu.mma.sync` and `nvgpu.ldmatrix`. Any numbers in the lanes make some matrix, so each lane takes its own from anywhere.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::gpu::MatrixRole;
use mlir_hunt_ops::{gpu, nvgpu, vector};

use crate::Generator;
use crate::base::{Arithmetic, Loops};
use crate::builder::width_of;
use crate::dialects::gpu::bench::{Bench, aligned_run};
use crate::dialects::gpu::contractions::vector_type;
use crate::dialects::gpu::product::{F16, F32, F64, Instruction};
use crate::dialects::gpu::shape::WARP_SIZE;
use crate::dialects::gpu::{MATRIX_LOOPS, MATRIX_TRANSPOSES, MATRIX_TYPES};

const ON_HALVES: [Instruction; 4] = [
    Instruction::new([16, 8, 16], F16, F16),
    Instruction::new([16, 8, 16], F16, F32),
    Instruction::new([16, 8, 8], F16, F16),
    Instruction::new([16, 8, 8], F16, F32),
];
const ON_OTHERS: [Instruction; 5] = [
    Instruction::new([16, 8, 32], Type::int(8), Type::I32),
    Instruction::new([16, 8, 16], Type::int(8), Type::I32),
    Instruction::new([16, 8, 8], F32, F32),
    Instruction::new([16, 8, 4], F32, F32),
    Instruction::new([8, 8, 4], F64, F64),
];

pub fn any_instruction(g: &mut Generator) -> Instruction {
    if g.tries(MATRIX_TYPES, 2) { g.pick(&ON_OTHERS) } else { g.pick(&ON_HALVES) }
}

/// How many registers a lane has of a matrix, and how many elements are in each.
fn fragment_size(instruction: &Instruction, role: MatrixRole) -> [i64; 2] {
    let run = if role == MatrixRole::C { 2 } else { (32 / width_of(&instruction.factor)).max(1).into() };
    [instruction.size_of(role).iter().product::<i64>() / WARP_SIZE / run, run]
}

/// Of a run of this length, and most often another for each thread.
fn any_place(g: &mut Generator, bench: &Bench, matrix: Value, run: i64) -> [Value; 2] {
    let ([rows, columns], factor, term) = (g.size_of(matrix), g.pick(&[1, 1, 3, 5]), g.within(0..=9));
    let nth = g.scaled(bench.thread, factor, term);
    let [piece, row] = g.quotient_and_remainder(nth, rows);
    let piece = g.unsigned_remainder(piece, columns / run);
    [row, g.scaled(piece, run, 0)]
}

fn load_fragment(g: &mut Generator, bench: &Bench, matrix: Value, [registers, run]: [i64; 2]) -> Value {
    let element = g.type_of(matrix).element().clone();
    let ty = vector_type([registers, run], &element);
    if gpu::is_workgroup_memory(&g.type_of(matrix)) && width_of(&element) <= 32 {
        let place = any_place(g, bench, matrix, aligned_run(&element));
        let transposes = width_of(&element) == 16 && g.tries(MATRIX_TRANSPOSES, 2);
        let op = nvgpu::LdMatrix::build()
            .memref(matrix)
            .indices(&place)
            .num_tiles(registers)
            .transpose(transposes);
        return g.emit_one(op, &ty);
    }
    (0..registers).fold(g.whole_number(0, &ty), |fragment, register| {
        let place = any_place(g, bench, matrix, run);
        let (own, position) =
            (g.load_run(matrix, place, run), if run == 1 { vec![register, 0] } else { vec![register] });
        g.emit_one(vector::Insert::build().value_to_store(own).dest(fragment).static_position(position), &ty)
    })
}

pub fn kernel(g: &mut Generator) -> Option<()> {
    g.may_use_bench()?;
    let (instruction, threads) = (any_instruction(g), WARP_SIZE * g.pick(&[1, 1, 2]));
    let size = [g.pick(&[8, 16, 9]), aligned_run(&instruction.factor) * g.pick(&[1, 2, 4, 8, 3])];
    let ([registers, run], input) =
        (fragment_size(&instruction, MatrixRole::C), g.new_matrix(size, &instruction.factor));
    let output = g.new_matrix([threads, registers * run], &instruction.sum);
    g.launch_bench(1, threads, |g, bench| {
        let sources = if g.one_in(4) { [input; 2] } else { [bench.stage(g, input), input] };
        let accumulate = |g: &mut Generator, sum: Value| {
            let [a, b] = [MatrixRole::A, MatrixRole::B].map(|role| {
                let source = sources[usize::from(g.one_in(4))];
                load_fragment(g, bench, source, fragment_size(&instruction, role))
            });
            let op = nvgpu::MmaSync::build().a(a).b(b).c(sum).shape(&instruction.shape[..]);
            g.emit_one(op.tf32_enabled(instruction.factor == F32), &g.type_of(sum))
        };
        let number = g.pick(&[0, 1, -2]);
        let start = g.whole_number(number, &vector_type([registers, run], &instruction.sum));
        let mut sum = accumulate(g, start);
        if g.tries(MATRIX_LOOPS, 2) {
            let bounds = [0, 2, 1].map(|bound| g.index(bound));
            sum = g.emit_loop(bounds, &[sum], |g, _, sums| vec![accumulate(g, sums[0])])[0];
        }
        for register in 0..registers {
            let op = vector::Extract::build().source(sum).static_position(vec![register]);
            let (own, column) =
                (g.emit_one(op, &Type::vector(run as u64, instruction.sum.clone())), g.index(register * run));
            g.store_run(own, output, [bench.thread, column]);
        }
    });
    g.observe_matrix(output)
}
