//! `declare`, for a function's own variable and for a global.

use mlir_hunt_ir::Op;
use mlir_hunt_ops::acc::{self, DataClause};

use super::ACC_GLOBALS;
use super::directives::{Clause, Directive, entry_name};
use super::variables::{Name, Side};
use crate::Generator;
use crate::dialects::memref::get_global;

fn marked(mut op: Op, kind: DataClause) -> Op {
    acc::set_declared_clause(&mut op, kind);
    op
}

/// A variable that is on the device for the rest of its scope, by a region or by a token.
pub fn local(g: &mut Generator) -> Option<()> {
    g.may_use_device().and(g.may_nest())?;
    let (kind, directive) = (
        g.pick(&[DataClause::Copy, DataClause::Copyin, DataClause::Create, DataClause::Copyout]),
        Directive::plain(),
    );
    let name = g.new_variable(false, |op| marked(op, kind));
    let rows = g.variable(&name).all_rows();
    let clauses = [g.open(&name, &rows, kind, true, &directive)];
    g.acquire(&clauses[0]);
    let (names, operands) = (g.names_under(&clauses, true), [clauses[0].result]);
    if g.one_in(2) {
        let body = g.data_body(names, |_| {}, |g| g.release_all(&clauses, &directive));
        g.emit(acc::Declare::build().data(&operands).body(body), &[]);
    } else {
        let token = g.emit_one(acc::DeclareEnter::build().data(&operands), &acc::declare_token_type());
        g.run_once(names, |g| {
            super::compute::construct(g);
            g.fill();
            g.release_all(&clauses, &directive);
            g.choose_results(&[]);
        });
        g.emit(acc::DeclareExit::build().token(Some(token)).data(&operands), &[]);
    }
    g.close(&clauses, &directive);
    // It has no other lifetime than that of its declaration.
    g.scope.of.acc.names.retain(|other| other.id != name.id);
    g.finish_variable(&name);
    Some(())
}

/// A global that a constructor puts on the device, and a destructor takes off it.
pub fn global(g: &mut Generator) -> Option<()> {
    (g.context.depth == 0 && g.has(ACC_GLOBALS)).then_some(())?;
    let kind = g.pick(&[
        DataClause::Copyin,
        DataClause::Create,
        DataClause::DeclareLink,
        DataClause::DeclareDeviceResident,
    ]);
    let name = g.new_variable(true, |op| op);
    let (symbol, ty) = (g.variable(&name).global.clone()?, g.type_of(name.value));
    g.module.root.walk_mut(&mut |op| {
        if op.symbol_name() == Some(&symbol) {
            *op = marked(op.clone(), kind);
        }
    });
    for (op, suffix) in [(acc::GlobalConstructor::NAME, "ctor"), (acc::GlobalDestructor::NAME, "dtor")] {
        let is_constructor = op == acc::GlobalConstructor::NAME;
        let body = g.region(&[], false, |g| {
            let value = g.emit_one(marked(get_global(&symbol), kind), &ty);
            let entry = if is_constructor { entry_name(kind, true) } else { acc::GetDevicePtr::NAME };
            let result = g.entry_op(entry, value, |op| op.data_clause(kind).structured(true));
            if is_constructor {
                g.emit_one(acc::DeclareEnter::build().data(&[result]), &acc::declare_token_type());
            } else {
                g.emit(acc::DeclareExit::build().data(&[result]), &[]);
                let name = Name { value, ..name.clone() };
                let clause =
                    Clause { name, rows: 0..0, kind, is_structured: true, bounds: Vec::new(), result };
                g.close(&[clause], &Directive::plain());
            }
            g.effect(acc::Terminator::NAME, &[]);
        });
        g.module.push(
            acc::GlobalCtorOrDtor::build(op).sym_name(&*format!("{symbol}_{suffix}")).body(body).finish(),
        );
    }
    // What is only linked must be mapped by a clause. What is resident has no copy on the host to work with.
    let rows = g.variable(&name).all_rows();
    g.variable(&name).is_declared = true;
    match kind {
        DataClause::DeclareDeviceResident => _ = g.scope.of.acc.names.pop(),
        DataClause::DeclareLink => g.scope.of.acc.names.last_mut()?.visible = Some(0..0),
        _ => {
            g.variable(&name).acquire(&rows, true, (kind == DataClause::Create).then_some(Side::Host));
            g.scope.of.acc.names.last_mut()?.visible = Some(rows);
        }
    }
    Some(())
}
