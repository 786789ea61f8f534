//! What the interpreter cannot tell: how parallel a kernel is, what the runtime is asked, and what is refused.

use mlir_hunt_acc_to_gpu::{Unsupported, call_runtime, make_kernels, without_data_model};
use mlir_hunt_ir::{Attribute, Block, Module, Op, Shaped, Type, Value};
use mlir_hunt_ops::acc::{self, Clauses, DataClauseModifier as Modifier, DeviceType, Group};
use mlir_hunt_ops::{OpExt, arith, func, gpu, memref, scf, vector};

/// A `@main` that is being written, with one variable.
struct Program {
    module: Module,
    ops: Vec<Op>,
    variable: Value,
}

fn block(arguments: &[Value], ops: impl IntoIterator<Item = Op>, terminator: impl Into<Op>) -> Block {
    Block { arguments: arguments.to_vec(), ops: ops.into_iter().chain([terminator.into()]).collect() }
}

fn compute(name: &str, body: impl IntoIterator<Item = Op>) -> Op {
    let terminator = if name == acc::Kernels::NAME { acc::Terminator::NAME } else { acc::Yield::NAME };
    acc::new_op(name).with_region(block(&[], body, Op::new(terminator)))
}

impl Program {
    fn new() -> Self {
        let mut module = Module::default();
        let variable = module.new_value(Type::MemRef(Shaped::new([], Type::I32).into()));
        Self { module, ops: vec![memref::Alloca::build().results(&[variable]).finish()], variable }
    }

    fn emit(&mut self, op: impl Into<Op>, ty: Type) -> Value {
        let result = self.module.new_value(ty);
        self.ops.push(op.into().with_results(&[result]));
        result
    }

    fn index(&mut self, number: i128) -> Value {
        self.emit(arith::Constant::build().value(Attribute::Integer(number, Type::Index)), Type::Index)
    }

    fn entry(&mut self, name: &str, modifiers: &[Modifier]) -> Value {
        let ty = self.module.type_of(self.variable).clone();
        self.emit(acc::DataEntry::build(name).var(self.variable).modifiers(modifiers), ty)
    }

    fn independent_loop(&mut self, level: Group, body: impl IntoIterator<Item = Op>) -> Op {
        let ([first, end, step], counter) =
            ([0, 99, 1].map(|it| self.index(it)), self.module.new_value(Type::Index));
        let op = acc::Loop::build().lower_bound(&[first]).upper_bound(&[end]).step(&[step]);
        let op = op.independent(&[DeviceType::None][..]).body(block(&[counter], body, acc::Yield::build()));
        op.finish().with(level, &[])
    }

    fn ending_with(mut self, ops: impl IntoIterator<Item = Op>) -> Module {
        let body = block(&[], self.ops.into_iter().chain(ops), func::Return::build());
        let main = func::Func::build().sym_name("main").signature(mlir_hunt_ir::FunctionType::default());
        self.module.push(main.body(body).finish());
        self.module
    }
}

/// The grid and the first size of the block, for the construct that `write` makes.
fn launch_sizes(write: impl FnOnce(&mut Program) -> Op) -> [i64; 4] {
    let mut program = Program::new();
    let construct = write(&mut program);
    let kernels = make_kernels(&program.ending_with([construct])).unwrap();
    let gpu::LaunchSizes { grid: [x, y, z], block, .. } =
        kernels.ops().find_map(|op| op.view::<gpu::Launch>()).unwrap().sizes();
    [x, y, z, block[0]].map(|size| {
        let constant = kernels.ops().find(|op| op.results == [size]).and_then(|op| op.view());
        constant.and_then(arith::Constant::value).and_then(Attribute::as_integer).unwrap()
    })
}

#[test]
fn a_construct_gets_the_gangs_and_threads_that_it_can_use() {
    let with_loops = |name, level, count| {
        launch_sizes(|p| compute(name, Vec::from_iter((0..count).map(|_| p.independent_loop(level, [])))))
    };
    assert_eq!(with_loops(acc::Parallel::NAME, Group::Vector, 2), [4, 1, 1, 5]);
    assert_eq!(with_loops(acc::Parallel::NAME, Group::Gang, 1), [4, 1, 1, 1]);
    assert_eq!(with_loops(acc::Serial::NAME, Group::Vector, 1), [1, 1, 1, 1]);
    assert_eq!(with_loops(acc::Kernels::NAME, Group::Worker, 1), [4, 1, 1, 5]);
    // Gangs cannot wait for each other between the two.
    assert_eq!(with_loops(acc::Kernels::NAME, Group::Worker, 2), [1, 1, 1, 5]);

    let asked = launch_sizes(|p| {
        let ([three, many], body) = ([3, 100].map(|it| p.index(it)), p.independent_loop(Group::Vector, []));
        compute(acc::Parallel::NAME, [body])
            .with(Group::NumGangs, &[three, many])
            .with(Group::VectorLength, &[many])
    });
    assert_eq!(asked, [3, 2, 1, 33]);
}

#[test]
fn what_several_threads_cannot_run_gets_one() {
    let sizes = launch_sizes(|p| {
        let (one, counter) = ([p.index(1)], p.module.new_value(Type::Index));
        let parallel = scf::Parallel::build().lower_bound(&one).upper_bound(&one).step(&one);
        let parallel = parallel.body(block(&[counter], [], scf::Reduce::build())).finish();
        compute(acc::Parallel::NAME, [parallel, p.independent_loop(Group::Vector, [])])
    });
    assert_eq!(sizes, [1; 4]);
}

/// Without their prefix, and without the one that ends every program.
fn runtime_calls(program: &Module) -> String {
    let lowered = call_runtime(&make_kernels(program).unwrap()).unwrap();
    let callees =
        lowered.ops().filter_map(|op| op.view::<func::Call>()?.callee()?.strip_prefix("mlirHuntAcc"));
    Vec::from_iter(callees).join(" ").strip_suffix(" Shutdown").unwrap().to_owned()
}

#[test]
fn a_clause_is_described_started_and_ended_around_its_kernel() {
    let calls = |name, modifiers: &[Modifier]| {
        let mut program = Program::new();
        let clause = program.entry(name, modifiers);
        let exit = acc::Copyout::build().acc_var(clause).var(program.variable).modifiers(modifiers).finish();
        runtime_calls(
            &program.ending_with([compute(acc::Serial::NAME, []).with(Group::Data, &[clause]), exit]),
        )
    };
    for (name, modifiers, start, end) in [
        (acc::Copyin::NAME, &[][..], "CopyIn", "Release"),
        (acc::Copyin::NAME, &[Modifier::Alwaysin], "CopyIn UpdateDevice", "Release"),
        (acc::Copyin::NAME, &[Modifier::Always], "CopyIn UpdateDevice", "UpdateHost Release"),
        (acc::Create::NAME, &[Modifier::Alwaysout], "Create", "UpdateHost Release"),
        (acc::Create::NAME, &[Modifier::Zero], "CreateZero", "Release"),
        (acc::Present::NAME, &[], "Present", "Release"),
        (acc::NoCreate::NAME, &[], "NoCreate", "Release"),
    ] {
        assert_eq!(calls(name, modifiers), format!("Describe {start} Buffer Stream Launched {end}"));
    }
}

#[test]
fn directives_wait_before_they_act() {
    let mut program = Program::new();
    let (queue, clause) = (program.index(1), program.entry(acc::GetDevicePtr::NAME, &[]));
    let exit_data = acc::ExitData::build().waits(&[queue]).data(&[clause]).finalize(true).finish();
    let ops = [exit_data, acc::Delete::build().acc_var(clause).finish(), acc::Wait::build().finish()];
    assert_eq!(runtime_calls(&program.ending_with(ops)), "Describe Wait LookUp Finalize Release WaitAll");
}

#[test]
fn a_refusal_says_what_cannot_be_lowered() {
    let refusal = |program: Module| make_kernels(&program).and_then(|it| call_runtime(&it)).map(drop);
    let refused = |what: &str| Err(Unsupported(what.to_owned()));
    let in_kernel = |op: Op| refusal(Program::new().ending_with([compute(acc::Serial::NAME, [op])]));
    assert_eq!(in_kernel(vector::Print::build().finish()), refused("`vector.print` in a compute construct"));
    assert_eq!(in_kernel(gpu::Barrier::build().finish()), refused("`gpu.barrier` in a compute construct"));
    assert_eq!(
        in_kernel(func::Call::build().callee("main").finish()),
        refused("a routine that is recursive, or only declared")
    );
    let mut program = Program::new();
    program.entry(acc::Attach::NAME, &[]);
    assert_eq!(refusal(program.ending_with([])), refused("attaching"));
    // MLIR's verifier lets this through.
    let mut program = Program::new();
    program.entry(acc::Copyin::NAME, &[]);
    program.ops[1].repeat_operand(0);
    assert_eq!(refusal(program.ending_with([])), refused("a malformed `acc.copyin`"));
}

#[test]
fn a_malformed_op_never_panics() {
    let definitions = mlir_hunt_ops::DIALECTS.iter().flat_map(|dialect| dialect.definitions());
    for op in definitions.flat_map(|it| [Op::new(it.name), acc::new_op(it.name)]) {
        for op in [op.clone(), compute(acc::Parallel::NAME, [op])] {
            let program = Program::new().ending_with([op]);
            for module in make_kernels(&program).iter().chain([&program]) {
                _ = (call_runtime(module), without_data_model(module));
            }
        }
    }
}
