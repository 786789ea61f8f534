//! What a test leaves open so that passes cannot see through it: external functions, and ops of no dialect.

use itertools::Itertools;
use mlir_hunt_ir::{FunctionType, Module, Op, Region};
use mlir_hunt_ops::{OpExt, func, function_body};

use crate::writer::Writer;
use crate::{arguments, observe, values};

fn take_root(module: &mut Module) -> Op {
    std::mem::replace(&mut module.root, Op::new(Module::ROOT_NAME))
}

/// Also says whether there were any. Each returns the same numbers every time, and may print what it is given.
pub fn with_bodies(
    module: &Module,
    is_provided: &dyn Fn(&str) -> bool,
    shows_arguments: bool,
) -> (Module, bool) {
    let (mut module, mut count) = (module.clone(), 0);
    let mut root = take_root(&mut module);
    let is_external = |op: &&mut Op| {
        op.isa::<func::Func>() && function_body(op).is_none() && !op.symbol_name().is_some_and(is_provided)
    };
    for function in root.blocks_mut().flat_map(|block| &mut block.ops).filter(is_external) {
        let FunctionType { inputs, results } = function.function_type().cloned().unwrap_or_default();
        let Some(returned) = results
            .iter()
            .zip(count..)
            .map(|(ty, number)| arguments::result(ty, number))
            .collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        count += 1;
        let body = Writer::block(&mut module, &inputs, |writer, parameters| {
            if shows_arguments {
                let call = writer.index(count as i64);
                let shown = parameters.iter().zip(&inputs).filter(|(_, ty)| observe::is_observable(ty));
                [call].into_iter().chain(shown.map(|it| *it.0)).for_each(|it| observe::print(writer, it));
            }
            let values = values::of_arguments(writer, &returned, &results);
            writer.effect(func::Return::build().arguments(&values));
        });
        function.regions = vec![body.into()];
    }
    module.root = root;
    (module, count > 0)
}

/// Makes a call of an external function of each op that `is_unknown` and has neither regions nor successors.
pub fn replace_by_calls(module: &mut Module, is_unknown: &dyn Fn(&Op) -> bool) {
    let (mut root, mut declared) = (take_root(module), Vec::<(String, FunctionType)>::new());
    let name_of = |position: usize, op_name: &str| format!("{op_name}.{position}");
    root.walk_mut(&mut |op| {
        if is_unknown(op) && op.regions.is_empty() && op.successors.is_empty() {
            let [inputs, results] = [&op.operands, &op.results]
                .map(|it| it.iter().map(|&it| module.type_of(it).clone()).collect_vec());
            let function = (op.name.to_string(), FunctionType { inputs, results });
            let position = declared.iter().position(|it| *it == function).unwrap_or_else(|| {
                declared.push(function);
                declared.len() - 1
            });
            let call =
                func::Call::build().callee(&*name_of(position, &op.name)).arguments(&op.operands).finish();
            let location = op.location.take();
            *op = call.with_results(&op.results);
            op.location = location;
        }
    });
    module.root = root;
    for (position, (op_name, signature)) in declared.into_iter().enumerate() {
        let declaration = func::Func::build().sym_name(&*name_of(position, &op_name)).signature(signature);
        module.push(declaration.sym_visibility("private").body(Region::default()).finish());
    }
}
