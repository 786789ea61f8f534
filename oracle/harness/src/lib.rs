//! Makes a program of a module that has only functions, as a lit test does.
//!
//! It gains a `@main` that calls each function a few times, and prints what that returns and leaves in its arguments. Nothing
//! is known of what a function needs, so arguments are drawn until the interpreter finds the call defined. A result that is
//! still not, such as one that was never initialised, is left out. External functions get a body, and a
//! function that shows nothing is [opened](opened::opened).
//!
//! The passes see all of this. So that it seldom matters to them, it is written with ops that few passes or scripts look for.

mod arguments;
mod externals;
mod observe;
mod opened;
mod values;
mod writer;

use itertools::Itertools;
use mlir_hunt_interpreter::{Ending, FaultKind, Run};
use mlir_hunt_ir::{FunctionType, Module, Op};
use mlir_hunt_ops::{OpExt, func, function_body};

use crate::arguments::Argument;
pub use crate::externals::replace_by_calls;
use crate::writer::Writer;

const MAIN: &str = "main";
const ATTEMPTS: u64 = 24;
const CALLS: usize = 6;
/// Of the calls of one function together. The first may take more.
const FUEL: u64 = 200_000;

/// Runs a module's `@main`.
pub type Interpret<'a> = &'a mut dyn FnMut(&Module) -> Run;

pub struct Harness {
    /// With bodies for its external functions.
    module: Module,
    calls: Vec<Call>,
    /// Why each of the other functions is not called.
    pub left_out: Vec<String>,
}

#[derive(Clone)]
struct Call {
    function: String,
    signature: FunctionType,
    arguments: Vec<Argument>,
    /// Positions among its results, which its arguments follow.
    observed: Vec<usize>,
}

impl Harness {
    /// `is_provided` says whether an external function is one of the runtime's.
    pub fn new(module: &Module, is_provided: &dyn Fn(&str) -> bool, interpret: Interpret) -> Self {
        let functions = Vec::from_iter(
            module.body().iter().filter(|op| op.isa::<func::Func>() && function_body(op).is_some()),
        );
        let mut attempt = |shows_arguments| {
            let (module, has_externals) = externals::with_bodies(module, is_provided, shows_arguments);
            let mut harness = Self { module, calls: Vec::new(), left_out: Vec::new() };
            functions.iter().for_each(|function| harness.add_function(function, interpret));
            (harness, has_externals)
        };
        // What an external function is given may be uninitialised, and a parallel loop must not print.
        match attempt(true) {
            (first, true) if !first.left_out.is_empty() => {
                std::cmp::min_by_key(first, attempt(false).0, |it| it.left_out.len())
            }
            (first, _) => first,
        }
    }

    /// With all calls. `None` if there is none.
    pub fn program(&self) -> Option<Module> {
        Some(self.with_main(&self.calls)).filter(|_| !self.calls.is_empty())
    }

    /// Each call in words, with the program that makes only it.
    pub fn single_calls(&self) -> impl Iterator<Item = (String, Module)> {
        self.calls.chunks(1).map(|call| {
            let Call { function, arguments, signature, .. } = &call[0];
            let arguments =
                arguments.iter().zip(&signature.inputs).map(|(argument, ty)| argument.describe(ty));
            (format!("@{function}({})", arguments.format(", ")), self.with_main(call))
        })
    }

    fn with_main(&self, calls: &[Call]) -> Module {
        let mut module = self.module.clone();
        let main = write_main(&mut module, calls);
        module.push(main);
        module
    }

    /// Without a copy of the module, which may have hundreds of functions.
    fn run(&mut self, call: &Call, interpret: Interpret) -> Run {
        let main = write_main(&mut self.module, std::slice::from_ref(call));
        self.module.push(main);
        let run = interpret(&self.module);
        self.module.root.blocks_mut().for_each(|block| _ = block.ops.pop());
        run
    }

    fn add_function(&mut self, function: &Op, interpret: Interpret) {
        let Err(obstacle) = self.add_calls(function, interpret) else { return };
        if let (Obstacle::OfTheseArguments(_), Some(opened)) =
            (&obstacle, opened::opened(&self.module, function))
        {
            self.replace(&opened);
            if self.add_calls(&opened, interpret).is_ok() {
                return;
            }
            self.replace(function);
        }
        let (Obstacle::OfTheseArguments(why) | Obstacle::Final(why)) = obstacle;
        self.left_out.push(format!("`@{}`: {why}", function.symbol_name().unwrap_or_default()));
    }

    /// The function of the same name.
    fn replace(&mut self, function: &Op) {
        let ops = self.module.root.blocks_mut().flat_map(|block| &mut block.ops);
        ops.filter(|op| op.symbol_name() == function.symbol_name()).for_each(|op| op.clone_from(function));
    }

    /// Fails if it adds none.
    fn add_calls(&mut self, function: &Op, interpret: Interpret) -> Result<(), Obstacle> {
        let (Some(name), Some(signature)) = (function.symbol_name(), function.function_type()) else {
            return Ok(());
        };
        let (first, mut fuel, mut obstacle) = (self.calls.len(), 0, None);
        // A call that shows nothing must go on doing so. But if all are like that, nothing is compared.
        let mut shows_something = false;
        let draws = (0..ATTEMPTS).map(|attempt| arguments::draw(function, signature, attempt)).unique();
        for arguments in draws {
            let drawn = arguments.map_err(Obstacle::OfTheseArguments).and_then(|arguments| {
                let call = Call {
                    function: name.to_owned(),
                    signature: signature.clone(),
                    arguments,
                    observed: Vec::new(),
                };
                self.observing_what_is_defined(call, interpret)
            });
            match drawn {
                Ok((call, run)) => {
                    self.calls.push(call);
                    fuel += run.fuel_used;
                    shows_something |= !run.output.is_empty();
                }
                Err(last @ Obstacle::Final(_)) => {
                    obstacle = Some(last);
                    break;
                }
                // The first arguments are the likeliest.
                Err(other) => _ = obstacle.get_or_insert(other),
            }
            if shows_something && self.calls.len() - first >= CALLS || fuel > FUEL {
                break;
            }
        }
        if shows_something {
            return Ok(());
        }
        let is_silent = self.calls.len() > first;
        self.calls.truncate(first);
        let silence = || Obstacle::OfTheseArguments("it has no result and no effect".to_owned());
        Err(obstacle.filter(|_| !is_silent).unwrap_or_else(silence))
    }

    fn observing_what_is_defined(
        &mut self,
        mut call: Call,
        interpret: Interpret,
    ) -> Result<(Call, Run), Obstacle> {
        let all = observe::observable(&call.signature);
        let mut try_with = |observed: &[usize]| {
            call.observed = observed.to_vec();
            let run = self.run(&call, interpret);
            match &run.ending {
                Ok(Ending::Returned(_)) => Ok(run),
                Ok(_) => Err(Obstacle::OfTheseArguments("an assertion fails".to_owned())),
                Err(fault) => Err(match fault.kind {
                    FaultKind::Unsupported | FaultKind::Limit => Obstacle::Final,
                    _ => Obstacle::OfTheseArguments,
                }(fault.message.clone())),
            }
        };
        let run = try_with(&all).or_else(|obstacle| {
            if let Obstacle::Final(_) = obstacle {
                return Err(obstacle);
            }
            try_with(&[])?;
            let defined =
                Vec::from_iter(all.iter().copied().filter(|&position| try_with(&[position]).is_ok()));
            try_with(&defined).and_then(|run| if run.output.is_empty() { Err(obstacle) } else { Ok(run) })
        })?;
        Ok((call, run))
    }
}

enum Obstacle {
    OfTheseArguments(String),
    /// Other arguments would not help.
    Final(String),
}

fn write_main(module: &mut Module, calls: &[Call]) -> Op {
    let body = Writer::block(module, &[], |writer, _| {
        for Call { function, signature, arguments, observed } in calls {
            let operands = values::of_arguments(writer, arguments, &signature.inputs);
            let results = writer
                .emit_all(func::Call::build().callee(&**function).arguments(&operands), &signature.results);
            let values = [results, operands].concat();
            observed.iter().for_each(|&position| observe::print(writer, values[position]));
        }
        writer.effect(func::Return::build());
    });
    func::Func::build().sym_name(MAIN).signature(FunctionType::default()).body(body).finish()
}
