//! Constructs in unusual places: loops outside any construct, constructs on the device, and kernels that are handed a
//! device's pointer.

use mlir_hunt_ops::acc::{self, DataClause};

use super::Team;
use super::directives::{Condition, delete_op};
use super::places::{Place, Role};
use super::variables::Side;
use crate::Generator;

/// Loops and atomics that no compute construct is around, and so are the host's.
pub fn orphans(g: &mut Generator) -> Option<()> {
    g.may_use_device()?;
    let names = g.some_variables(2);
    for name in &names {
        let rows = g.variable(name).all_rows();
        g.make_valid(name, &rows, Side::Host);
        g.variable(name).set_newer(&rows, Some(Side::Host));
    }
    g.for_team(Team { is_in_routine: true, ..Team::default() }, |g| {
        for name in &names {
            let dims = g.variable(name).sizes.iter().map(|&size| 0..size).collect();
            let place = g.new_place(name.value, dims, Role::Mutable);
            g.scope.of.acc.places.push(Place { is_shared: true, ..place });
        }
        super::loops::one_loop(g, None);
        g.fill();
        g.store_digest();
    });
    Some(())
}

/// The host takes the device's address of a variable, and hands it to a construct as a `deviceptr`.
pub fn host_data(g: &mut Generator) -> Option<()> {
    let name = g.pick_present()?;
    let (rows, outer) = (g.variable(&name).present.clone(), g.conditional_directive(Condition::Any));
    g.make_valid(&name, &rows, if outer.is_enabled { Side::Device } else { Side::Host });
    g.order_before(&name, None);
    let clause = g.open(&name, &rows, DataClause::UseDevice, true, &outer);
    let body = g.region(&[], false, |g| {
        let pointer = g.entry_op(acc::DevicePtr::NAME, clause.result, |op| op);
        let work = g.for_team(Team { is_offloaded: outer.is_enabled, ..Team::default() }, |g| {
            g.region(&[], false, |g| {
                let dims = g.variable(&name).dims(&rows);
                let place = g.new_place(pointer, dims, Role::Mutable);
                g.scope.of.acc.places.push(place);
                g.fill();
                g.store_digest();
                g.effect(acc::Yield::NAME, &[]);
            })
        });
        g.emit(outer.op(acc::Serial::build().body(work), &[pointer]), &[]);
        g.effect(acc::Terminator::NAME, &[]);
    });
    g.emit(outer.op(acc::HostData::build().body(body), &[clause.result]), &[]);
    g.variable(&name).set_newer(&rows, Some(if outer.is_enabled { Side::Device } else { Side::Host }));
    Some(())
}

/// A construct of the host's, met on the device. There the data is local already, so it does nothing but run its body.
pub fn nested(g: &mut Generator) -> Option<()> {
    g.may_nest().filter(|()| g.context.of.acc.team.is_some_and(|team| team.is_offloaded))?;
    let place = g.place_where(|g, place| g.may_read(place) && place.prefix.is_empty())?;
    let (clause, op) = (
        g.entry_op(acc::Present::NAME, place.value, |op| op),
        g.pick(&[acc::Data::NAME, acc::Data::NAME, acc::Serial::NAME]),
    );
    let body = g.region(&[], false, |g| {
        g.nested(|g| {
            if op == acc::Serial::NAME {
                // Anything else would need clauses of its own, and the gangs outside would not share its loops.
                g.scope.of.acc.places = vec![Place { value: clause, ..place.clone() }];
                if let Some(team) = &mut g.context.of.acc.team {
                    (team.is_offloaded, team.is_nested) = (false, true);
                }
            }
            g.fill();
            g.store_digest();
            g.effect(if op == acc::Serial::NAME { acc::Yield::NAME } else { acc::Terminator::NAME }, &[]);
        })
    });
    let op = if op == acc::Serial::NAME {
        acc::Serial::build().data(&[clause]).body(body).finish()
    } else {
        acc::Data::build().data(&[clause]).body(body).finish()
    };
    g.emit(op, &[]);
    g.emit(delete_op(clause, DataClause::Present), &[]);
    Some(())
}
