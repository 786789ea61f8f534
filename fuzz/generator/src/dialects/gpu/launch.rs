//! Kernels, inline or in a module of their own.

use mlir_hunt_ir::{Block, FunctionType, Op, Region, Type, Value};
use mlir_hunt_ops::gpu::{self, LaunchArgument, LaunchSizes};
use mlir_hunt_ops::spirv;

use super::exchange::{Array, Permutation};
use super::memories::Memories;
use super::shape::Shape;
use super::streams::Stream;
use super::{
    GPU_OUTLINED_KERNELS, KERNEL_GLOBAL_EXCHANGES, KERNEL_PRINTF, KERNEL_UPPER_BOUNDS, Kernel, TOKEN_CHAINS,
};
use crate::Generator;
use crate::buffer::Buffer;
use crate::digest::can_carry;
use crate::operands::Range;
use crate::ordering::{Mode, OUTPUT};

/// What a kernel is given.
#[derive(Clone)]
struct Inputs {
    scalars: Vec<Value>,
    buffers: Vec<Buffer>,
    /// It has a slot for each thread.
    output: Value,
    /// Whether the slots hold something already.
    is_update: bool,
}

pub fn launch(g: &mut Generator) -> Option<()> {
    g.may_use_device()?;
    // Kernels of one shape can update each other's output.
    let shape = if g.one_in(3) { g.state.gpu.shape } else { Shape::draw(g) }.on(g.spirv_target());
    g.on_stream(|g, stream| {
        let inputs = choose_inputs(g, stream, shape);
        let may_print = g.has(KERNEL_PRINTF) && g.claim(OUTPUT, Mode::Write).is_some();
        let printer = may_print.then(|| g.within(0..=shape.threads_in_all() - 1));
        g.state.gpu = Kernel { shape, printer, ..Kernel::default() };
        g.require_awaiting();

        let memories = Memories::draw(g);
        let sizes = size_operands(g, &memories);
        let mut op = if g.spirv_target().is_some() || g.tries(GPU_OUTLINED_KERNELS, 2) {
            outlined(g, &inputs, &memories, sizes)
        } else {
            inline(g, &inputs, &memories, sizes)
        };
        stream.launch(g, |dependencies| {
            gpu::AnyLaunch::edit(&mut op).expect("it is a launch").async_dependencies(dependencies);
            op
        });
        Some(())
    })
}

/// A kernel without effects still waits for its dependencies.
pub fn idle_launch(g: &mut Generator) -> Option<()> {
    (g.has(TOKEN_CHAINS) && g.spirv_target().is_none()).then_some(())?;
    g.on_stream(|g, stream| {
        g.require_awaiting();
        let (one, ids) = (g.literal(1, &Type::Index), launch_arguments(g, false));
        let body = g.region(&ids, false, |g| g.effect(gpu::Terminator::NAME, &[]));
        let sizes =
            LaunchSizes { grid: [one; 3], block: [one; 3], cluster: None, dynamic_shared_memory: None };
        stream.submit(g, None, |dependencies| {
            gpu::Launch::build().sizes(sizes).body(body).async_dependencies(dependencies)
        });
        Some(())
    })
}

fn choose_inputs(g: &mut Generator, stream: &mut Stream, shape: Shape) -> Inputs {
    let slots = shape.threads_in_all();
    let fits =
        |buffer: &Buffer| matches!(buffer.sizes[..], [size] if size >= slots) && can_carry(&buffer.element);
    let updated = if g.one_in(4) { None } else { g.device_buffer_for(Mode::Write, fits) };
    let output = updated.clone().unwrap_or_else(|| stream.allocate(g, &[slots], &g.palette[0].clone()));
    let newest_first = g.scope.of.gpu.buffers.iter().rev();
    let others: Vec<Buffer> =
        newest_first.filter(|other| other.root != output.root).take(3).cloned().collect();
    let mut types: Vec<Type> = (0..g.below(3)).map(|_| g.any_type()).collect();
    // The host and a storage buffer lay out a vector differently.
    types.retain(|ty| ty.shaped().is_none() || g.spirv_target().is_none());
    let buffers = others.into_iter().filter(|_| !g.one_in(3)).collect();
    Inputs { scalars: g.values(&types), buffers, output: output.value, is_update: updated.is_some() }
}

impl Inputs {
    fn values(&self) -> Vec<Value> {
        let buffers = self.buffers.iter().map(|buffer| buffer.value);
        self.scalars.iter().copied().chain(buffers).chain([self.output]).collect()
    }

    /// `values` stand for [`Self::values`].
    fn renamed(&self, values: &[Value]) -> Self {
        let (scalars, rest) = values.split_at(self.scalars.len());
        let buffers =
            self.buffers.iter().zip(rest).map(|(buffer, &value)| Buffer { value, ..buffer.clone() });
        Self {
            scalars: scalars.to_vec(),
            buffers: buffers.collect(),
            output: rest[self.buffers.len()],
            ..*self
        }
    }
}

fn size_operands(g: &mut Generator, memories: &Memories) -> LaunchSizes {
    let shape = g.state.gpu.shape;
    let mut operand =
        |size, ty: &Type| if size == 1 && !g.one_in(8) { g.literal(1, ty) } else { g.known(size, ty) };
    let mut operands = |sizes: [i64; 3]| sizes.map(|size| operand(size, &Type::Index));
    let bytes = memories.dynamic_bytes(shape.threads());
    LaunchSizes {
        grid: operands(shape.grid),
        block: operands(shape.block),
        cluster: shape.cluster.map(operands),
        dynamic_shared_memory: (bytes > 0).then(|| operand(bytes, &Type::I32)),
    }
}

fn launch_arguments(g: &mut Generator, has_clusters: bool) -> Vec<Value> {
    g.fresh(&vec![Type::Index; LaunchArgument::count(has_clusters)])
}

fn inline(g: &mut Generator, inputs: &Inputs, memories: &Memories, sizes: LaunchSizes) -> Op {
    let ids = launch_arguments(g, sizes.cluster.is_some());
    let attributions = memories.attributions(g);
    let constants = if g.one_in(2) { g.scope.constants.clone() } else { Vec::new() };
    let body = kernel_body(g, &[&ids[..], &attributions].concat(), gpu::Terminator::NAME, |g| {
        (g.scope.constants, g.scope.of.gpu.launch_arguments) = (constants, ids.clone());
        work(g, inputs, memories, &attributions);
    });
    gpu::Launch::build().sizes(sizes).workgroup_count(memories.workgroup_count()).body(body).finish()
}

fn outlined(g: &mut Generator, inputs: &Inputs, memories: &Memories, sizes: LaunchSizes) -> Op {
    let (module, name) = (g.fresh_symbol("module"), g.fresh_symbol("kernel"));
    let types = g.types_of(&inputs.values());
    let (parameters, attributions) = (g.fresh(&types), memories.attributions(g));
    g.nested_functions = Some(Vec::new());
    let body = kernel_body(g, &[&parameters[..], &attributions].concat(), gpu::Return::NAME, |g| {
        work(g, &inputs.renamed(&parameters), memories, &attributions);
    });
    let Shape { grid, cluster, block, .. } = g.state.gpu.shape;
    let [grid, block, cluster] = [Some(grid), Some(block), cluster]
        .map(|sizes| sizes.filter(|_| g.tries(KERNEL_UPPER_BOUNDS, 2)).map(Vec::from));
    let mut function = gpu::Func::build()
        .signature(FunctionType { inputs: types, results: Vec::new() })
        .workgroup_count(memories.workgroup_count())
        .sym_name(&*name)
        .is_kernel(true)
        .known_grid_size(grid)
        .known_block_size(block)
        .known_cluster_size(cluster)
        .body(body)
        .finish();
    if g.spirv_target().is_some() {
        spirv::set_workgroup_size(&mut function, g.state.gpu.shape.block);
    }
    let ops = g.nested_functions.take().into_iter().flatten().chain([function]).collect();
    g.module
        .push(gpu::ModuleOp::build().sym_name(&*module).body(Block { arguments: Vec::new(), ops }).finish());
    gpu::mark_as_container(&mut g.module.root);
    gpu::LaunchFunc::build()
        .kernel(vec![module.into(), name.into()])
        .sizes(sizes)
        .kernel_operands(&inputs.values())
        .finish()
}

/// A kernel gets more of the program than other regions do, and may nest as deeply as `@main`.
fn kernel_body(
    g: &mut Generator,
    arguments: &[Value],
    terminator: &str,
    build: impl FnOnce(&mut Generator),
) -> Region {
    let room = g.context.limit.saturating_sub(g.emitted) as i64;
    let size = g.within(8..=room.clamp(16, 70)) as usize;
    let repetitions = g.context.repetitions * (4 + g.state.gpu.shape.threads_in_all() / 16);
    g.region(arguments, true, |g| {
        g.on_device(|g| {
            g.isolated(|g| {
                let context = &mut g.context;
                (context.limit, context.depth, context.repetitions) = (g.emitted + size, 1, repetitions);
                (context.kernel_repetitions, context.is_uniform) = (Some(repetitions), true);
                g.scope.of.gpu.is_kernel_body = true;
                build(g);
                g.effect(terminator, &[]);
            })
        })
    })
}

fn work(g: &mut Generator, inputs: &Inputs, memories: &Memories, attributions: &[Value]) {
    g.define_all(&inputs.scalars);
    g.scope
        .buffers
        .extend(inputs.buffers.iter().map(|buffer| Buffer { is_on_stack: false, ..buffer.clone() }));
    let rank = g.rank();
    g.define_counter(rank, Range { first: 0, end: g.state.gpu.shape.threads(), step: 1 });
    let output = Array { value: inputs.output, origin: inputs.output, is_global: true };
    if inputs.is_update {
        let old = g.load_own(&output, Permutation::Identity);
        g.scope.values.extend(old);
        g.scope.unused.extend(old);
    }
    let before = g.emitted;
    memories.open(g, attributions);
    if g.tries(KERNEL_GLOBAL_EXCHANGES, 3) {
        g.open_array(output.value, true);
    }
    g.context.limit += g.emitted - before;
    let element = g.type_of(output.value).element().clone();
    let digest = g.fill_and_yield(&[element])[0];
    g.store_own(&output, Permutation::Identity, digest);
}
