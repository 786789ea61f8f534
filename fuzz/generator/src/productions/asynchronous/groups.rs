//! Groups. Each is given exactly as many tokens as its size.

use mlir_hunt_ir::{Op, Type, Value};

use super::tasks::{draws_fallible, may_spawn, spawn};
use super::{Handle, Payload};
use crate::{Feature, Generator};

fn create(g: &mut Generator, size: i64) -> Value {
    let size = g.known(size, &Type::Index);
    g.convert("async.create_group", &[size], &Type::opaque("!async.group"))
}

fn add(g: &mut Generator, token: &Handle, group: Value) -> Value {
    g.convert("async.add_to_group", &[token.value, group], &Type::Index)
}

fn publish(g: &mut Generator, group: Value, members: &[Handle]) -> Option<()> {
    let tasks = members.iter().flat_map(|member| &member.tasks).copied().collect();
    g.scope.handles.push(Handle {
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
    let members = g.take_handles(3, Feature::CoreRepeatedOperands, Handle::is_token);
    (!members.is_empty() || g.tries(Feature::CoreEmptyRanges, 8)).then_some(())?;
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
        g.scope.handles.extend(handles);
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
                g.effect("scf.yield", &[]);
            })
        });
        // With no iteration, the group vouches for nothing that the task would have awaited.
        for &task in token.iter().flat_map(|token| &token.tasks).filter(|_| range.count() == 0) {
            g.order.tasks[task].over_at_end.retain(|&other| other > task);
        }
        g.emit(Op::new("scf.for").with_operands(&bounds).with_region(body), &[]);
        (group, token)
    });
    publish(g, group, token.as_slice())
}
