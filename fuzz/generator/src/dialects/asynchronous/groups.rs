//! Groups. Each is given exactly as many tokens as its size.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::{asynchronous, scf};

use super::tasks::{draws_fallible, may_spawn, spawn};
use super::{Handle, Payload};
use crate::Generator;
use crate::dialects::scf::for_op;
use crate::feature::{CORE_EMPTY_RANGES, CORE_REPEATED_OPERANDS};

fn create(g: &mut Generator, size: i64) -> Value {
    let size = g.known(size, &Type::Index);
    g.convert(asynchronous::CreateGroup::NAME, &[size], &asynchronous::group_type())
}

fn add(g: &mut Generator, token: &Handle, group: Value) -> Value {
    g.emit_one(asynchronous::AddToGroup::build().operand(token.value).group(group), &Type::Index)
}

fn publish(g: &mut Generator, group: Value, members: &[Handle]) -> Option<()> {
    let tasks = members.iter().flat_map(|member| &member.tasks).copied().collect();
    g.scope.of.asynchronous.handles.push(Handle {
        value: group,
        payload: Payload::Group,
        tasks,
        is_fallible: members.iter().any(|member| member.is_fallible),
        is_used: false,
    });
    Some(())
}

/// Fan-in: tokens that exist are put into a group, here or by a task.
pub fn gather(g: &mut Generator) -> Option<()> {
    g.can_wait_for(false).then_some(())?;
    let members = g.take_handles(3, CORE_REPEATED_OPERANDS, Handle::is_token);
    (!members.is_empty() || g.tries(CORE_EMPTY_RANGES, 8)).then_some(())?;
    let group = create(g, members.len() as i64);
    let add_all = |g: &mut Generator| {
        for member in &members {
            let rank = add(g, member, group);
            if g.one_in(3) {
                g.define(rank);
            }
        }
    };
    if g.one_in(5) && may_spawn(g).is_some() {
        let handles = spawn(g, false, true, add_all);
        g.scope.of.asynchronous.handles.extend(handles);
    } else {
        add_all(g);
    }
    publish(g, group, &members)
}

/// Fan-out: a loop starts one task in each iteration, and they all run together.
pub fn fan_out(g: &mut Generator) -> Option<()> {
    may_spawn(g).filter(|()| g.can_wait_for(false))?;
    let is_fallible = draws_fallible(g);
    let (group, token) = g.in_context(|g| {
        let range = g.range(true);
        let (group, counter) = (create(g, range.count()), g.fresh(&[Type::Index]));
        let bounds = [range.first, range.end, range.step].map(|bound| g.known(bound, &Type::Index));
        let mut token = None;
        let body = g.region(&counter, false, |g| {
            g.nested(|g| {
                g.replicate();
                token = spawn(g, is_fallible, false, |g| g.define_counter(counter[0], range)).pop();
                token.iter().for_each(|token| _ = add(g, token, group));
                g.effect(scf::Yield::NAME, &[]);
            })
        });
        // With no iteration, the group vouches for nothing that the task would have awaited.
        for &task in token.iter().flat_map(|token| &token.tasks).filter(|_| range.count() == 0) {
            g.order.tasks[task].finished_at_end.retain(|&other| other > task);
        }
        g.emit(for_op(bounds, &[], body), &[]);
        (group, token)
    });
    publish(g, group, token.as_slice())
}
