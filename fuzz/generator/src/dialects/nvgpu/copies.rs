//! A pipeline of asynchronous copies. Each stage is read as soon as its wait allows, so that every wait is needed.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::{gpu, nvgpu};

use super::NVGPU_PARTIAL_COPIES;
use crate::Generator;
use crate::base::Arithmetic;
use crate::builder::width_of;
use crate::dialects::gpu::bench::{Bench, aligned_run};
use crate::dialects::gpu::product::{F16, F32, F64};

/// Each thread has one run in each stage.
#[derive(Clone, Copy)]
struct Layout {
    run: i64,
    runs_in_a_row: i64,
    rows_in_a_stage: i64,
}

impl Layout {
    fn place(self, g: &mut Generator, stage: i64, thread: Value) -> [Value; 2] {
        let [row, piece] = g.quotient_and_remainder(thread, self.runs_in_a_row);
        [g.scaled(row, 1, stage * self.rows_in_a_stage), g.scaled(piece, self.run, 0)]
    }
}

/// Returns the token of its group.
fn start(
    g: &mut Generator,
    bench: &Bench,
    layout: Layout,
    stage: i64,
    [source, target]: [Value; 2],
) -> Value {
    let (place, element) = (layout.place(g, stage, bench.thread), g.type_of(source).element().clone());
    let read = g.tries(NVGPU_PARTIAL_COPIES, 2).then(|| match g.below(2 + layout.run as usize) as i64 {
        0 => g.unsigned_remainder(bench.thread, layout.run + 1),
        count => g.index(count - 1),
    });
    let op = nvgpu::AsyncCopy::build().src(source).src_indices(&place).dst(target).dst_indices(&place);
    let op = op
        .dst_elements(layout.run)
        .src_elements(read)
        .bypass_l1(layout.run == aligned_run(&element) && g.one_in(2));
    let copy = g.emit_one(op, &nvgpu::copy_token_type());
    g.emit_one(nvgpu::AsyncCreateGroup::build().tokens(&[copy]), &nvgpu::copy_token_type())
}

pub fn pipeline(g: &mut Generator) -> Option<()> {
    g.may_use_bench()?;
    let element = g.pick(&[F32, F16, Type::I32, Type::int(8), F64]);
    let run = (g.pick(&[128, 128, 64, 32]) / i64::from(width_of(&element))).max(1);
    let (threads, stages, runs_in_a_row) = (g.pick(&[8, 16, 32]), g.within(1..=3), g.pick(&[1, 2, 4, 8]));
    let layout = Layout { run, runs_in_a_row, rows_in_a_stage: threads / runs_in_a_row };
    let size = [stages * layout.rows_in_a_stage, runs_in_a_row * run];
    let [input, output] = [(); 2].map(|()| g.new_matrix(size, &element));
    g.launch_bench(1, threads, |g, bench| {
        let (shared, depth) = (bench.shared_matrix(g, size, &element), g.within(1..=stages));
        let mut groups = Vec::new();
        for stage in 0..stages {
            while (groups.len() as i64) < stages.min(stage + depth) {
                groups.push(start(g, bench, layout, groups.len() as i64, [input, shared]));
            }
            let later = groups.len() as i64 - 1 - stage;
            let wait = nvgpu::AsyncWait::build().token(groups[stage as usize]);
            let is_counted = g.one_in(2);
            g.emit(wait.num_groups(is_counted.then_some(later)), &[]);
            let mut owner = bench.thread;
            if g.one_in(2) {
                g.effect(gpu::Barrier::NAME, &[]);
                let shifted = g.scaled(owner, 1, 3);
                owner = g.unsigned_remainder(shifted, threads);
            }
            let [from, to] = [owner, bench.thread].map(|thread| layout.place(g, stage, thread));
            let value = g.load_run(shared, from, run);
            g.store_run(value, output, to);
        }
    });
    g.observe_matrix(output)
}
