//! Compute constructs.

use mlir_hunt_acc::{Clauses, Group, Sharing, data_clause, is_entry, new_op, provider_of};
use mlir_hunt_ir::{Attribute, Block, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::privates::{Partial, Privatised};
use super::threads::Runner;
use super::{Context, Lowering};
use crate::Lowered;
use crate::builder::{Build, i64_attribute};

/// An implementation may start fewer gangs and lanes than are asked for. These keep simulation quick, and differ from
/// the interpreter's, so that the two check each other.
const MOST_GANGS: [i64; 3] = [4, 2, 2];
const MOST_THREADS: i64 = 33;
const USUAL_THREADS: i64 = 5;
/// The arguments of `gpu.launch` before its attributions.
const IDS: usize = 12;

#[derive(Default)]
pub struct Kernel<'m> {
    pub gangs: [i64; 3],
    pub threads: i64,
    ids: Vec<Value>,
    pub attributions: Vec<Value>,
    /// The kernel's first ops, and those that follow them.
    pub allocations: Vec<Op>,
    pub prologue: Vec<Op>,
    /// What the host must do before the launch.
    pub on_host: Vec<Op>,
    pub partials: Vec<Partial<'m>>,
}

type Pairs = Vec<(Value, Value)>;

impl Kernel<'_> {
    pub fn gang(&self, dimension: usize) -> Value {
        self.ids[dimension]
    }

    pub fn thread(&self) -> Value {
        self.ids[3]
    }

    /// Values are numbered in the order in which they are made.
    pub fn is_from_host(&self, value: Value) -> bool {
        value < self.ids[0] || self.on_host.iter().any(|op| op.results.contains(&value))
    }

    pub fn gang_count(&self) -> i64 {
        self.gangs.iter().product()
    }

    pub fn first_runner(&self) -> Runner {
        if self.threads > 1 { Runner::Block } else { Runner::Thread }
    }
}

impl<'m> Lowering<'m> {
    pub fn constant(&self, value: Value) -> Option<i64> {
        self.definers.get(&value).filter(|op| op.is("arith.constant"))?.attribute("value")?.as_integer()
    }

    pub fn lower_compute(&mut self, op: &'m Op) -> Lowered {
        let mut is_offloaded = op.first(Group::If).map(|condition| self.name(condition));
        match op.clause(Group::OnSelf) {
            _ if self.context.runner != Runner::Host => return self.run_locally(op),
            Some([]) => return self.run_locally(op),
            Some([on_self, ..]) => {
                let on_self = self.name(*on_self);
                let elsewhere = self.arith_with("xori", on_self, 1);
                is_offloaded =
                    Some(is_offloaded.map_or(elsewhere, |it| self.arith("andi", &[it, elsewhere])));
            }
            None => {}
        }
        let Some(condition) = is_offloaded else { return self.offload(op) };
        let then = self.yielding(&[], |this| this.offload(op))?;
        let otherwise = self.yielding(&[], |this| this.run_locally(op))?;
        self.push(Op::new("scf.if").with_operands(&[condition]).with_region(then).with_region(otherwise));
        Ok(())
    }

    fn run_locally(&mut self, op: &'m Op) -> Lowered {
        let mut names = Vec::new();
        for captured in
            op.captures().into_iter().filter(|_| self.context.runner == Runner::Host).collect::<Vec<_>>()
        {
            let mut variable = captured;
            while let Some(entry) =
                self.definers.get(&variable).filter(|op| is_entry(op) && !op.is("acc.use_device"))
            {
                variable = entry.operands[0];
            }
            names.push((captured, self.name(variable)));
        }
        let context = Context { is_local: true, level: None, ..self.context };
        self.with_names(&names, |this| {
            this.with_context(context, |this| this.inline(&op.regions[0], &[]).map(drop))
        })
    }

    /// The counts of gangs, and of threads.
    fn sizes(&self, op: &Op) -> ([i64; 3], i64) {
        let asked = |group, position: usize| {
            Some(self.constant(*op.clause(group)?.get(position)?).unwrap_or(1).max(1))
        };
        let is_shared_out = |inner: &Op| {
            inner.is("func.call")
                || [Group::Worker, Group::Vector].iter().any(|&group| inner.clause(group).is_some())
        };
        if !self.is_wide || op.is("acc.serial") {
            return ([1; 3], 1);
        }
        let has_gangs = op.is("acc.parallel") || is_one_loop(op);
        let gangs = [0, 1, 2].map(|dimension| match asked(Group::NumGangs, dimension) {
            Some(count) if has_gangs && (dimension == 0 || op.is("acc.parallel")) => {
                count.min(MOST_GANGS[dimension])
            }
            None if has_gangs && dimension == 0 => MOST_GANGS[0],
            _ => 1,
        });
        let threads = asked(Group::VectorLength, 0).unwrap_or(USUAL_THREADS).min(MOST_THREADS);
        (gangs, if op.walk().any(is_shared_out) { threads } else { 1 })
    }

    /// A new entry op on the host.
    pub fn add_clause(&mut self, name: &str, variable: Value, bounds: &[Value]) -> Value {
        let (ty, op) =
            (self.type_of(variable), new_op(name).with(Group::Var, &[variable]).with(Group::Bounds, bounds));
        self.emit(op.with_property("varType", Attribute::Type(ty.element().clone())), ty)
    }

    /// The names for the construct's variables, and those of its data operands that have an action of their own.
    fn own_clauses(&mut self, op: &Op) -> Lowered<(Pairs, Vec<Value>)> {
        let entries: Vec<&Op> =
            op.group(Group::Data).iter().map(|&operand| self.entry_of(operand)).collect::<Lowered<_>>()?;
        let (mut names, mut operands) = (Vec::new(), Vec::new());
        for entry in &entries {
            let provider = provider_of(entry, &entries);
            let clause = self.name(provider.unwrap_or(entry).results[0]);
            names.extend([(entry.operands[0], clause), (entry.results[0], clause)]);
            if provider.is_none() && !self.open_clauses.contains(&entry.results[0]) {
                operands.push(clause);
            }
        }
        Ok((names, operands))
    }

    fn offload(&mut self, op: &'m Op) -> Lowered {
        let (mut names, mut operands) = self.own_clauses(op)?;
        let (mut variables, mut exits) = (self.privatised(op)?, Vec::new());
        for Privatised { entry, original, bounds, .. } in &mut variables {
            let mapped = names.iter().find(|(variable, _)| *variable == entry.operands[0]);
            match (&*entry.name, mapped) {
                ("acc.firstprivate", _) => {
                    *original = self.add_clause("acc.firstprivate_map", *original, bounds)
                }
                ("acc.reduction", Some(&(_, device))) => *original = device,
                ("acc.reduction", None) if !self.clause_ops.contains_key(original) => {
                    let host = std::mem::replace(original, self.add_clause("acc.copyin", *original, bounds));
                    let exit =
                        new_op("acc.copyout").with(Group::AccVar, &[*original]).with(Group::Var, &[host]);
                    let element = Attribute::Type(self.type_of(host).element().clone());
                    exits.push(
                        exit.with_property("varType", element)
                            .with_property("dataClause", data_clause("copy")),
                    );
                }
                _ => continue,
            }
            operands.extend((!operands.contains(original)).then_some(*original));
        }
        // A kernel has its own copy of a constant.
        let mut constants = Vec::new();
        for captured in op.captures() {
            if let Some(&get) = self.definers.get(&captured).filter(|op| op.is("memref.get_global"))
                && self.symbol_in(get, "name")?.flag("constant")
            {
                constants.push(self.builder.module.duplicate(get));
                names.push((captured, constants[constants.len() - 1].results[0]));
            }
        }

        let (gangs, threads) = self.sizes(op);
        let mut body = self.launch(gangs, threads, |this| {
            this.kernel.allocations.extend(constants);
            this.with_names(&names, |this| {
                this.with_copies(&variables, |this| this.inline(&op.regions[0], &[]).map(drop))
            })?;
            this.store_partials()
        })?;
        let partials = std::mem::take(&mut self.kernel.partials);
        if !partials.is_empty() {
            body.extend(self.launch([1; 3], 1, |this| this.combine_partials(&partials))?);
        }
        operands.extend(partials.iter().map(|partial| partial.results));
        let mut environment =
            new_op("acc.kernel_environment").with_region(Block { arguments: Vec::new(), ops: body });
        operands.extend(self.look_up_captures(&mut environment, &operands));
        for group in [Group::Async, Group::Wait] {
            if let Some(values) = op.clause(group) {
                environment = environment.with(group, &self.names_of(values));
            }
        }
        self.push(environment.with(Group::Data, &operands));
        exits.into_iter().rev().for_each(|exit| self.push(exit));
        Ok(())
    }

    /// The ops that launch a kernel with this code.
    fn launch(
        &mut self,
        gangs: [i64; 3],
        threads: i64,
        build: impl FnOnce(&mut Self) -> Lowered,
    ) -> Lowered<Vec<Op>> {
        let ids = (0..IDS).map(|_| self.fresh(Type::Index)).collect();
        self.kernel = Kernel { gangs, threads, ids, ..Kernel::default() };
        let context = Context { runner: self.kernel.first_runner(), ..Context::default() };
        let code = self.with_context(context, |this| this.block(&[], build))?.ops;
        let Kernel { ids, attributions, allocations, prologue, on_host, .. } = &mut self.kernel;
        let ops =
            [std::mem::take(allocations), std::mem::take(prologue), code, vec![Op::new("gpu.terminator")]];
        let body =
            Block { arguments: [&ids[..], attributions].concat(), ops: ops.into_iter().flatten().collect() };
        let count = i64_attribute(attributions.len() as i64);
        self.builder.ops.append(on_host);
        let launching = self.block(&[], |this| {
            let sizes = [gangs[0], gangs[1], gangs[2], threads, 1, 1].map(|size| [this.index(size)]);
            let segments: Vec<&[Value]> =
                [&[][..]].into_iter().chain(sizes.iter().map(|size| &size[..])).chain([&[][..]; 4]).collect();
            let mut launch = Op::new("gpu.launch").with_segments(&segments).with_region(body);
            launch.attributes.set("workgroup_attributions", count);
            this.push(launch);
            Ok(())
        });
        Ok(launching?.ops)
    }

    /// Gives the kernels, for each other memref of the host's that they use, whatever the device has of it.
    fn look_up_captures(&mut self, environment: &mut Op, named: &[Value]) -> Vec<Value> {
        let (mut replacements, mut added) = (FxHashMap::default(), Vec::new());
        for captured in environment.captures().into_iter().filter(|captured| !named.contains(captured)) {
            let (variable, bounds) = match self.clause_ops.get(&captured) {
                _ if !matches!(self.builder.module.type_of(captured), Type::MemRef(_)) => continue,
                Some(entry) if entry.is("acc.use_device") => continue,
                Some(entry) => (entry.operands[0], entry.group(Group::Bounds).to_vec()),
                None => (captured, Vec::new()),
            };
            added.push(self.add_clause("acc.getdeviceptr", variable, &bounds));
            replacements.insert(captured, added[added.len() - 1]);
        }
        environment.replace_uses(&replacements);
        added
    }
}

/// Whether all that `kernels` does is one independent loop, so that it needs no barrier between gangs.
fn is_one_loop(construct: &Op) -> bool {
    let is_inert =
        |op: &&Op| op.dialect() == "arith" || is_entry(op) || op.is("acc.bounds") || op.is("acc.terminator");
    let mut work = construct.blocks().flat_map(|block| &block.ops).filter(|op| !is_inert(op));
    let is_shared_out = |op: &Op| {
        let sharing = Sharing::of(op, |_| None);
        op.is("acc.loop") && sharing.is_some_and(|sharing| sharing.gangs(op, None, false) == Some(0))
    };
    work.next().is_some_and(is_shared_out) && work.next().is_none()
}
