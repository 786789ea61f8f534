//! What constructs and directives share: data ops, bounds, conditions, queues and waits.

use mlir_hunt_ir::{Block, Op, Type, Value};
use mlir_hunt_ops::acc::{Clauses, DataClause, DeviceType, Group};
use mlir_hunt_ops::{Builder, acc};

use super::variables::{Name, Rows};
use super::{ACC_CONDITIONS, ACC_DEVICE_TYPES, ACC_KERNEL_ENVIRONMENTS, ACC_QUEUES, ACC_SECTIONS};
use crate::Generator;

/// The queue of a bare `async` until another is set. Only a bare `wait` can wait for it.
const INITIAL_DEFAULT: i64 = -1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    MustHold,
    Any,
}

/// The `if`, `async` and `wait` clauses of a construct.
#[derive(Clone, Default)]
pub struct Directive {
    pub condition: Option<Value>,
    pub is_enabled: bool,
    pub queue: Option<i64>,
    /// The operands of each.
    asynchronous: Option<Vec<Value>>,
    wait: Option<Vec<Value>>,
    /// The one that these two are for. `None` is any.
    device: Option<DeviceType>,
}

/// One data clause.
#[derive(Clone)]
pub struct Clause {
    pub name: Name,
    pub rows: Rows,
    /// As the source has it, such as `copy`.
    pub kind: DataClause,
    pub is_structured: bool,
    pub bounds: Vec<Value>,
    pub result: Value,
}

impl Directive {
    pub fn plain() -> Self {
        Self { is_enabled: true, ..Self::default() }
    }

    fn with_async(&self, op: Op) -> Op {
        match &self.asynchronous {
            Some(operands) => op.with_for(self.device.unwrap_or(DeviceType::None), Group::Async, operands),
            None => op,
        }
    }

    /// The op, with these clauses.
    pub fn op(&self, op: impl Into<Op>, operands: &[Value]) -> Op {
        let op =
            self.with_async(op.into()).with(Group::If, self.condition.as_slice()).with(Group::Data, operands);
        match &self.wait {
            Some(operands) => op.with_for(self.device.unwrap_or(DeviceType::None), Group::Wait, operands),
            None => op,
        }
    }
}

pub fn results_of(clauses: &[Clause]) -> Vec<Value> {
    clauses.iter().map(|clause| clause.result).collect()
}

impl Generator<'_, '_> {
    pub(super) fn clause_number(&mut self, number: i64) -> Value {
        let ty = self.pick(&[Type::I32, Type::I32, Type::I64, Type::Index]);
        self.known(number, &ty)
    }

    /// A clause for it applies to our device.
    pub(super) fn own_device_type(&mut self) -> DeviceType {
        if self.tries(ACC_DEVICE_TYPES, 3) {
            self.pick(&[DeviceType::Nvidia, DeviceType::Star])
        } else {
            DeviceType::None
        }
    }

    /// A directive that has only its `if` yet.
    pub(super) fn conditional_directive(&mut self, condition: Condition) -> Directive {
        let has_if = self.tries(ACC_CONDITIONS, 2);
        let is_enabled = !has_if || condition == Condition::MustHold || self.one_in(2);
        Directive {
            condition: has_if.then(|| self.known(is_enabled.into(), &Type::I1)),
            is_enabled,
            ..Directive::plain()
        }
    }

    /// Gives the directive a queue, and orders it after the last use of these variables.
    pub(super) fn schedule(&mut self, directive: &mut Directive, names: &[Name], has_device_types: bool) {
        if self.has(ACC_QUEUES) && !self.one_in(3) {
            self.used.insert(ACC_QUEUES);
            let is_bare = self.one_in(5);
            let number = if is_bare {
                self.state.acc.default_queue.unwrap_or(INITIAL_DEFAULT)
            } else {
                self.within(0..=2)
            };
            directive.asynchronous = Some(Vec::from_iter((!is_bare).then(|| self.clause_number(number))));
            directive.queue = Some(number);
            directive.device = has_device_types.then(|| self.own_device_type());
        }
        if !directive.is_enabled {
            return;
        }
        let by_clause = self.one_in(2);
        let mut waited = Vec::new();
        for name in names {
            match self.variable(name).queue {
                Some(queue) if by_clause && Some(queue) != directive.queue => waited.push(queue),
                _ => self.order_before(name, directive.queue),
            }
            self.variable(name).queue = directive.queue;
        }
        directive.wait = (!waited.is_empty()).then(|| self.wait_operands(&waited));
    }

    /// None is all queues.
    fn wait_operands(&mut self, queues: &[i64]) -> Vec<Value> {
        let is_bare = queues.contains(&INITIAL_DEFAULT) || self.one_in(4);
        queues.iter().filter(|_| !is_bare).map(|&queue| self.clause_number(queue)).collect()
    }

    /// Orders the variable's last use before what comes next on `queue`, or on the host.
    pub(super) fn order_before(&mut self, name: &Name, queue: Option<i64>) {
        let Some(last) = self.variable(name).queue.filter(|&last| Some(last) != queue) else { return };
        let on_queue = queue.filter(|&queue| queue != INITIAL_DEFAULT && self.one_in(2));
        let mut directive = self.conditional_directive(Condition::MustHold);
        directive.asynchronous = on_queue.map(|queue| vec![self.clause_number(queue)]);
        let waited = self.wait_operands(&[last]);
        let op = if directive.condition.is_none() && self.tries(ACC_KERNEL_ENVIRONMENTS, 3) {
            Directive { wait: Some(waited), ..directive }
                .op(acc::KernelEnvironment::build().body(Block::default()), &[])
        } else if waited.is_empty() {
            directive.op(acc::Wait::build(), &[])
        } else {
            directive.op(acc::Wait::build(), &[]).with(Group::Wait, &waited)
        };
        self.emit(op, &[]);
        self.variable(name).queue = on_queue;
        for other in self.scope.of.acc.names.clone() {
            self.variable(&other).queue.take_if(|other| *other == last && on_queue.is_none());
        }
    }

    /// None for all of a variable, mostly.
    pub(super) fn bounds(&mut self, name: &Name, rows: &Rows) -> Vec<Value> {
        if *rows == self.variable(name).all_rows() && !self.tries(ACC_SECTIONS, 4) {
            return Vec::new();
        }
        let dims = self.variable(name).dims(rows);
        dims.iter().rev().map(|dim| self.one_bound(dim)).collect()
    }

    /// C gives an extent, and Fortran an upper bound and the index at which it starts to count.
    pub(super) fn one_bound(&mut self, dim: &Rows) -> Value {
        let lower = self.known(dim.start, &Type::Index);
        let op = acc::DataBounds::build().lower_bound(Some(lower));
        let op = if self.one_in(2) {
            op.extent(Some(self.known(dim.end - dim.start, &Type::Index)))
        } else {
            let one = Some(self.literal(1, &Type::Index));
            op.upper_bound(Some(self.known(dim.end - 1, &Type::Index))).stride(one).start_index(one)
        };
        self.emit_one(op, &acc::bounds_type())
    }

    /// An entry op, to which `more` may add.
    pub(super) fn entry_op<O: Into<Op>>(
        &mut self,
        name: &str,
        variable: Value,
        more: impl FnOnce(Builder<acc::DataEntry<'static>>) -> O,
    ) -> Value {
        let ty = self.type_of(variable);
        self.emit_one(more(acc::DataEntry::build(name).var(variable).var_type(ty.element().clone())), &ty)
    }

    /// The entry op of a clause. It changes nothing in what the generator knows.
    pub(super) fn open(
        &mut self,
        name: &Name,
        rows: &Rows,
        kind: DataClause,
        is_structured: bool,
        directive: &Directive,
    ) -> Clause {
        let bounds = self.bounds(name, rows);
        let result = self.entry_op(entry_name(kind, is_structured), name.value, |op| {
            directive.with_async(op.bounds(&bounds).data_clause(kind).structured(is_structured).finish())
        });
        Clause { name: name.clone(), rows: rows.clone(), kind, is_structured, bounds, result }
    }

    /// The exit ops of these clauses.
    pub(super) fn close(&mut self, clauses: &[Clause], directive: &Directive) {
        for &Clause { ref name, kind, is_structured, ref bounds, result, .. } in clauses {
            let element = self.variable(name).element.clone();
            let to_host = |op| {
                let op = acc::CopyingExit::build(op).acc_var(result).var(name.value).var_type(element);
                op.bounds(bounds).data_clause(kind).structured(is_structured).finish()
            };
            let op = match kind {
                DataClause::Copy | DataClause::Copyout | DataClause::CopyoutZero => {
                    to_host(acc::Copyout::NAME)
                }
                DataClause::UpdateHost | DataClause::UpdateSelf => to_host(acc::UpdateHost::NAME),
                DataClause::UpdateDevice | DataClause::UseDevice => continue,
                _ => delete_op(result, kind).bounds(bounds).structured(is_structured).finish(),
            };
            self.emit(directive.with_async(op), &[]);
        }
    }
}

/// The op that stands before the construct for a clause.
pub fn entry_name(kind: DataClause, is_structured: bool) -> &'static str {
    match kind {
        DataClause::Copy | DataClause::Copyin | DataClause::CopyinReadonly => acc::Copyin::NAME,
        DataClause::Copyout if is_structured => acc::Create::NAME,
        DataClause::Create | DataClause::CreateZero | DataClause::CopyoutZero => acc::Create::NAME,
        DataClause::Present => acc::Present::NAME,
        DataClause::NoCreate => acc::NoCreate::NAME,
        DataClause::UpdateDevice => acc::UpdateDevice::NAME,
        DataClause::UseDevice => acc::UseDevice::NAME,
        DataClause::DeclareLink => acc::DeclareLink::NAME,
        DataClause::DeclareDeviceResident => acc::DeclareDeviceResident::NAME,
        // The others have only an exit action.
        _ => acc::GetDevicePtr::NAME,
    }
}

pub fn delete_op(entry: Value, kind: DataClause) -> Builder<acc::Delete<'static>> {
    acc::Delete::build().acc_var(entry).data_clause(kind)
}
