//! Routines: functions that code on the device calls with its places, and whose loops are its gangs' and threads'.

use mlir_hunt_ir::{Attribute, Value};
use mlir_hunt_ops::acc::{DeviceType, Level};
use mlir_hunt_ops::{acc, func};

use super::places::{Place, Role};
use super::{ACC_DEVICE_TYPES, ANY_DEVICE};
use crate::Generator;
use crate::builder::i64_attribute;
use crate::dialects::func::{call_op, function_op};

pub fn call(g: &mut Generator) -> Option<()> {
    let team = g.may_nest().and(g.context.of.acc.team).filter(|team| team.is_offloaded)?;
    // Each is one argument, since two names for one memory would hide a dependence.
    let mut places = g.scope.of.acc.places.clone();
    places.retain(|place| place.role != Role::Reduced);
    places.dedup_by_key(|place| place.root);
    let places = places.split_off(places.len().saturating_sub(2));
    let values =
        |place: &Place| std::iter::once(place.value).chain(place.prefix.clone()).collect::<Vec<Value>>();
    let arguments = [places.iter().flat_map(values).collect(), g.values(&[g.palette[0].clone()])].concat();
    let (name, parameters) = (g.fresh_symbol("routine"), g.fresh(&g.types_of(&arguments)));
    let body = g.region(&parameters, true, |g| {
        g.isolated(|g| {
            let mut parameters = parameters.iter().copied();
            for place in &places {
                let mut own: Vec<Value> = parameters.by_ref().take(1 + place.prefix.len()).collect();
                g.scope.of.acc.places.push(Place { value: own.remove(0), prefix: own, ..place.clone() });
            }
            g.define_all(&parameters.collect::<Vec<_>>());
            g.context.of.acc.team.iter_mut().for_each(|team| team.is_in_routine = true);
            super::loops::any_loop(g);
            g.fill();
            g.store_digest();
            g.effect(func::Return::NAME, &[]);
        })
    });
    let (mut function, symbol) = (function_op(g, &name, body, &[]), format!("{name}_directive"));
    acc::set_routine_name(&mut function, &symbol);
    g.add_function(function);
    let routine = acc::Routine::build().sym_name(&*symbol).func_name(vec![name.as_str().into()]);
    // The coarsest level that its loops may use.
    let mut routine = match team.level {
        _ if team.redundant_dimensions > 1 => {
            routine.gang_dim(vec![i64_attribute(2)]).gang_dim_device_type(ANY_DEVICE)
        }
        None | Some(Level::Gang(1..)) => routine.gang(ANY_DEVICE),
        Some(Level::Gang(_)) => routine.worker(ANY_DEVICE),
        Some(Level::Worker) => routine.vector(ANY_DEVICE),
        Some(Level::Vector) => routine.seq(ANY_DEVICE),
    };
    if g.tries(ACC_DEVICE_TYPES, 2) {
        routine = routine
            .bind_str_name(vec![Attribute::string("elsewhere")])
            .bind_str_name_device_type(&[DeviceType::Radeon][..]);
    }
    g.module.push(routine.finish());
    g.emit(call_op(&name, &arguments), &[]);
    Some(())
}
