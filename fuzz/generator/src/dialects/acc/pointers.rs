//! A deep copy by hand: a pointer to an array is copied to the device, and attached there.

use mlir_hunt_ops::acc::{self, DataClause};

use super::Team;
use super::directives::delete_op;
use super::places::Role;
use super::variables::Side;
use crate::Generator;
use crate::dialects::memref::{allocation, fixed_type};

pub fn attach(g: &mut Generator) -> Option<()> {
    let name = g.pick_present()?;
    let (rows, ty) = (g.variable(&name).present.clone(), g.type_of(name.value));
    g.make_valid(&name, &rows, Side::Device);
    g.order_before(&name, None);
    let pointer = g.emit_one(allocation(true, &[]), &fixed_type(&[], &ty, None));
    g.store(name.value, pointer, &[]);
    let copy = g.entry_op(acc::Copyin::NAME, pointer, |op| op);
    let (is_implied, bounds) = (g.one_in(2), g.bounds(&name, &rows));
    let attached = if is_implied {
        g.entry_op(acc::Present::NAME, name.value, |op| op.var_ptr_ptr(Some(pointer)).bounds(&bounds))
    } else {
        g.entry_op(acc::Attach::NAME, pointer, |op| op)
    };
    let body = g.for_team(Team { is_offloaded: true, ..Team::default() }, |g| {
        g.region(&[], false, |g| {
            let (target, dims) = (g.load(copy, &[]), g.variable(&name).dims(&rows));
            let place = g.new_place(target, dims, Role::Mutable);
            g.scope.of.acc.places.push(place);
            g.fill();
            g.store_digest();
            g.effect(acc::Yield::NAME, &[]);
        })
    });
    g.emit(acc::Serial::build().data(&[copy, attached]).body(body), &[]);
    if is_implied {
        g.emit(delete_op(attached, DataClause::Present), &[]);
    } else {
        g.emit(acc::Detach::build().acc_var(attached).data_clause(DataClause::Attach), &[]);
    }
    g.emit(delete_op(copy, DataClause::Copyin), &[]);
    g.variable(&name).set_newer(&rows, Some(Side::Device));
    Some(())
}
