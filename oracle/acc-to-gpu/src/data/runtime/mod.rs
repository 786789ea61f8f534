//! Data clauses and queues become calls to the `mlirHuntAcc…` functions of the runtime. As in the interpreter, an entry
//! op only describes its clause, and the construct starts it.

use std::collections::BTreeMap;

use mlir_hunt_acc::{Clauses, Group, declared_clause, is_entry, is_exit, is_structured};
use mlir_hunt_ir::{Attribute, Dim, Module, Op, Region, Shaped, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::sections::locate;
use super::{Rewrite, is_declaration};
use crate::builder::{Build, Builder};
use crate::{Lowered, Unsupported, unsupported};

/// The numbers by which the runtime knows the two queues that have none.
const DEFAULT_QUEUE: i64 = -1;
const SYNCHRONOUS: i64 = -2;

struct Calls<'m> {
    program: &'m Module,
    builder: Builder,
    definers: FxHashMap<Value, &'m Op>,
    /// The results of the entry ops that some construct lists.
    listed: FxHashSet<Value>,
    /// For each of those, the runtime's handle.
    handles: FxHashMap<Value, Value>,
    /// Of the `acc.kernel_environment` around.
    queue: Option<Value>,
    is_in_main: bool,
    declarations: BTreeMap<String, Type>,
}

/// Takes the output of [`make_kernels`](crate::make_kernels).
pub fn call_runtime(kernels: &Module) -> Result<Module, Unsupported> {
    let calls = Calls {
        program: kernels,
        builder: Builder { module: kernels.clone(), ops: Vec::new() },
        definers: kernels.ops().flat_map(|op| op.results.iter().map(move |&result| (result, op))).collect(),
        listed: kernels.ops().flat_map(|op| op.group(Group::Data)).copied().collect(),
        handles: FxHashMap::default(),
        queue: None,
        is_in_main: false,
        declarations: BTreeMap::new(),
    };
    calls.rewrite_program(kernels)
}

impl Build for Calls<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

impl Rewrite for Calls<'_> {
    fn rewrite(&mut self, mut op: Op) -> Lowered {
        match &*op.name {
            "func.func" => self.function(op),
            "func.return" if self.is_in_main => {
                self.run_all("acc.global_dtor")?;
                self.call("Shutdown", &[], &[]);
                self.keep(op)
            }
            // A copy clause writes back even what cannot have changed.
            "memref.global" => {
                op.properties.remove("constant");
                self.keep(op)
            }
            "gpu.launch" if let Some(queue) = self.queue => self.launch(op, queue),
            "acc.bounds" | "acc.init" | "acc.shutdown" => Ok(()),
            _ if is_declaration(&op) => Ok(()),
            _ if is_entry(&op) => self.describe(&op),
            _ if is_exit(&op) => self.finish(&op),
            _ if op.dialect() == "acc" => self.construct(op),
            _ => self.keep(op),
        }
    }
}

impl Calls<'_> {
    /// All the arguments are indices.
    fn call(&mut self, name: &str, arguments: &[Value], results: &[Type]) -> Vec<Value> {
        let name = format!("mlirHuntAcc{name}");
        let values: Vec<Value> = results.iter().map(|ty| self.fresh(ty.clone())).collect();
        let call = Op::new("func.call").with_property("callee", Attribute::symbol(&name));
        self.push(call.with_operands(arguments).with_results(&values));
        let signature = Type::function(vec![Type::Index; arguments.len()], results.to_vec());
        self.declarations.insert(name, signature);
        values
    }

    /// The functions that it calls are declared after it, if none before it has.
    fn function(&mut self, mut function: Op) -> Lowered {
        let known: Vec<String> = self.declarations.keys().cloned().collect();
        self.is_in_main = function.symbol_name() == Some("main");
        let start = self.block(&[], |this| if this.is_in_main { this.start_program() } else { Ok(()) })?;
        self.rewrite_regions(&mut function)?;
        function.blocks_mut().take(1).for_each(|entry| _ = entry.ops.splice(..0, start.ops.iter().cloned()));
        function.attributes.remove("acc.routine_info");
        self.push(function);
        for (name, signature) in
            self.declarations.clone().into_iter().filter(|(name, _)| !known.contains(name))
        {
            let mut declaration = Op::new("func.func")
                .with_property("sym_name", Attribute::string(&name))
                .with_property("sym_visibility", Attribute::string("private"))
                .with_property("function_type", Attribute::Type(signature))
                .with_region(Region::default());
            if name.ends_with("Buffer") {
                declaration.attributes.set("llvm.emit_c_interface", Attribute::Unit);
            }
            self.push(declaration);
        }
        Ok(())
    }

    /// Each runs where `@main` begins or returns. A second return would need values of its own.
    fn run_all(&mut self, name: &str) -> Lowered {
        let main = self.program.symbol("main").into_iter().flat_map(Op::walk);
        let has_one_return = main.filter(|op| op.is("func.return")).count() == 1;
        self.program.body().iter().filter(|op| op.is(name)).try_for_each(|op| match has_one_return {
            true => self.unwrap(op.clone()),
            false => unsupported("global constructors, with a `@main` that returns at several places"),
        })
    }

    fn start_program(&mut self) -> Lowered {
        self.run_all("acc.global_ctor")?;
        for global in self.program.body().iter().filter(|op| op.is("memref.global")) {
            let action = match declared_clause(global) {
                None | Some("acc_declare_link") => continue,
                Some(clause) if clause.starts_with("acc_copyin") => "CopyIn",
                Some(_) => "Create",
            };
            let (Some(name), Some(Attribute::Type(ty))) = (global.symbol_name(), global.attribute("type"))
            else {
                continue;
            };
            let variable = self.emit(
                Op::new("memref.get_global").with_property("name", Attribute::symbol(name)),
                ty.clone(),
            );
            let arguments = [self.new_handle(variable, &[])?, self.index(SYNCHRONOUS), self.index(1)];
            self.call(action, &arguments, &[]);
        }
        Ok(())
    }

    fn new_handle(&mut self, variable: Value, bounds: &[Value]) -> Lowered<Value> {
        let bounds = bounds
            .iter()
            .map(|bounds| self.definers.get(bounds).filter(|op| op.is("acc.bounds")).copied().cloned());
        let Some(bounds) = bounds.collect::<Option<Vec<Op>>>() else {
            return unsupported("bounds that pass through control flow");
        };
        let place = locate(&mut self.builder, variable, &bounds)?;
        Ok(self.call("Describe", &place, &[Type::Index])[0])
    }

    fn describe(&mut self, entry: &Op) -> Lowered {
        if entry.is("acc.attach") || entry.first(Group::VarPtrPtr).is_some() {
            return unsupported("attaching");
        } else if self.listed.contains(&entry.results[0]) {
            let handle = self.new_handle(entry.operands[0], entry.group(Group::Bounds))?;
            self.handles.insert(entry.results[0], handle);
        }
        Ok(())
    }

    fn begin(&mut self, construct: &Op, operand: Value, queue: Value) -> Lowered {
        let (Some(&entry), Some(&handle)) = (self.definers.get(&operand), self.handles.get(&operand)) else {
            return unsupported("a data operand that no entry op defines");
        };
        let action = match &entry.name["acc.".len()..] {
            "deviceptr" | "declare_link" => return Ok(()),
            "getdeviceptr" | "use_device" | "update_device" => "LookUp",
            _ if construct.is("acc.declare_exit") => return Ok(()),
            "copyin" => "CopyIn",
            "create" if entry.has_modifier("zero") => "CreateZero",
            "present" => "Present",
            "nocreate" => "NoCreate",
            "firstprivate_map" => "Snapshot",
            _ => "Create",
        };
        let count = self.index(is_structured(entry).into());
        self.call(action, &[handle, queue, count], &[]);
        let is_always =
            entry.is("acc.copyin") && (entry.has_modifier("always") || entry.has_modifier("alwaysin"));
        for (name, applies) in [
            ("UpdateDevice", is_always || entry.is("acc.update_device")),
            ("Finalize", construct.flag("finalize")),
        ] {
            if applies {
                self.call(name, &[handle], &[]);
            }
        }
        Ok(())
    }

    fn finish(&mut self, exit: &Op) -> Lowered {
        let Some(&handle) = self.handles.get(&exit.operands[0]) else { return Ok(()) };
        let (own, given) = (exit.group(Group::Bounds), self.definers[&exit.operands[0]].group(Group::Bounds));
        if !own.is_empty() && own != given {
            return unsupported("an exit op with other bounds than its entry op's");
        }
        let is_always = exit.has_modifier("always") || exit.has_modifier("alwaysout");
        if exit.is("acc.update_host") || exit.is("acc.copyout") && is_always {
            self.call("UpdateHost", &[handle], &[]);
        }
        if exit.is("acc.copyout") || exit.is("acc.delete") {
            let arguments =
                [handle, self.index(is_structured(exit).into()), self.index(exit.is("acc.copyout").into())];
            self.call("Release", &arguments, &[]);
        }
        Ok(())
    }

    fn construct(&mut self, mut op: Op) -> Lowered {
        let queue = match op.clause(Group::Async) {
            Some([number, ..]) => self.cast(*number, Type::Index),
            Some([]) => self.index(DEFAULT_QUEUE),
            None => self.queue.unwrap_or_else(|| self.index(SYNCHRONOUS)),
        };
        self.when(op.first(Group::If), |this| {
            match op.clause(Group::Wait).or(op.is("acc.wait").then_some(&[])) {
                Some([]) => _ = this.call("WaitAll", &[queue], &[]),
                waited => waited.into_iter().flatten().for_each(|&number| {
                    let number = this.cast(number, Type::Index);
                    this.call("Wait", &[number, queue], &[]);
                }),
            }
            if let Some(number) = op.first(Group::DefaultAsync) {
                let number = this.cast(number, Type::Index);
                this.call("SetDefaultQueue", &[number], &[]);
            }
            op.group(Group::Data).iter().try_for_each(|&operand| this.begin(&op, operand, queue))
        })?;
        if op.is("acc.kernel_environment") || op.is("acc.host_data") {
            let operands = op.group(Group::Data).to_vec();
            let views = operands.into_iter().map(|operand| (operand, self.view_on_device(operand))).collect();
            // Only a kernel has the device's copy in place of a clause's variable, and all the code in `host_data`.
            let is_host_data = op.is("acc.host_data");
            op.walk_mut(&mut |inner| {
                if inner.is("gpu.launch") || is_host_data && inner.is("acc.host_data") {
                    inner.replace_uses(&views);
                }
            });
        }
        let inner = if op.is("acc.kernel_environment") { Some(queue) } else { self.queue };
        let outer = std::mem::replace(&mut self.queue, inner);
        self.unwrap(op)?;
        self.queue = outer;
        Ok(())
    }

    fn view_on_device(&mut self, operand: Value) -> Value {
        let bytes = Type::MemRef(Shaped::new([Dim::Dynamic], Type::int(8)).into());
        let buffer = self.call("Buffer", &[self.handles[&operand]], &[bytes])[0];
        let (start, sizes, ty) = (self.index(0), self.dynamic_sizes(operand), self.type_of(operand));
        self.emit(Op::new("memref.view").with_operands(&[buffer, start]).with_operands(&sizes), ty)
    }

    fn launch(&mut self, mut launch: Op, queue: Value) -> Lowered {
        if !launch.results.is_empty() || launch.segment(0).is_some_and(|tokens| !tokens.is_empty()) {
            return unsupported("a launch with tokens in an `acc.kernel_environment`");
        }
        let token = Type::opaque("!gpu.async.token");
        let stream = self.call("Stream", &[queue], std::slice::from_ref(&token));
        let mut segments: Vec<Vec<Value>> =
            launch.segment_ranges().map(|range| launch.operands[range].to_vec()).collect();
        segments[0] = stream;
        launch = launch.with_segments(&segments.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let done = self.fresh(token);
        self.keep(launch.with_results(&[done]))?;
        self.call("Launched", &[queue], &[]);
        Ok(())
    }
}
