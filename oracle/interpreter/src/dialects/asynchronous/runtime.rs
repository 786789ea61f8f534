//! `async.runtime`, but for the two ops that resume coroutines.

use mlir_hunt_ir::Value;
use mlir_hunt_ops::asynchronous;

use super::objects::{add_references, create, drop_references, load_payload, new_group, store_payload};
use super::waiting::{Status, add_member, complete, is_error, wait_for};
use crate::datum::Datum;
use crate::dialect::{Rerun, Table};
use crate::outcome::{Checked, OrUnsupported};
use crate::step::Step;
use crate::task::{Flow, Next};
use crate::world::World;

pub const OPS: Table = &[
    (asynchronous::RuntimeCreate::NAME, |step| {
        Ok(Flow::Result(Datum::Handle(create(step, step.result_type()?)?)))
    }),
    (asynchronous::RuntimeCreateGroup::NAME, |step| {
        create_group(step, step.view::<asynchronous::RuntimeCreateGroup>()?.size())
    }),
    (asynchronous::RuntimeAddToGroup::NAME, add_to_group),
    (asynchronous::RuntimeSetAvailable::NAME, set_available),
    (asynchronous::RuntimeSetError::NAME, set_error),
    (asynchronous::RuntimeIsError::NAME, read_error),
    (asynchronous::RuntimeAwait::NAME, blocking_await),
    (asynchronous::RuntimeLoad::NAME, load),
    (asynchronous::RuntimeStore::NAME, store),
    (asynchronous::RuntimeAddRef::NAME, |step| change_references(step, add_references)),
    (asynchronous::RuntimeDropRef::NAME, |step| change_references(step, drop_references)),
    (asynchronous::RuntimeNumWorkerThreads::NAME, pool_size),
];

/// The sizes that the checking runtime's pool has.
const USUAL_POOL_SIZE: i64 = 4;
const OTHER_POOL_SIZES: [i64; 4] = [1, 2, 8, 16];

pub fn create_group<'m>(step: &mut Step<'_, 'm>, size: Value) -> Next<'m> {
    Ok(Flow::Result(Datum::Handle(new_group(step, step.get(size)?.observed()? as i64)?)))
}

pub fn add_to_group<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: asynchronous::AnyAddToGroup = step.view()?;
    let (member, group) = (step.get(op.operand())?.handle()?, step.get(op.group())?.handle()?);
    let rank_is_used = op.results.iter().any(|&rank| step.world.is_used(rank));
    Ok(Flow::Result(Datum::index(add_member(step, member, group, rank_is_used)?)))
}

fn set_available<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let object = step.get(step.view::<asynchronous::RuntimeSetAvailable>()?.operand())?.handle()?;
    complete(step, object, Status::Available).and(Flow::DONE)
}

fn set_error<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let object = step.get(step.view::<asynchronous::RuntimeSetError>()?.operand())?.handle()?;
    complete(step, object, Status::Error).and(Flow::DONE)
}

fn read_error<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let object = step.get(step.view::<asynchronous::RuntimeIsError>()?.operand())?.handle()?;
    Ok(Flow::Result(Datum::bits(is_error(step, object)?.into())))
}

fn blocking_await<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let object = step.get(step.view::<asynchronous::RuntimeAwait>()?.operand())?.handle()?;
    wait_for(step, object, true, |_| Flow::DONE)
}

fn load<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let object = step.get(step.view::<asynchronous::RuntimeLoad>()?.storage())?.handle()?;
    load_payload(step, object).map(Flow::Result)
}

fn store<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: asynchronous::RuntimeStore = step.view()?;
    store_payload(step, step.get(op.storage())?.handle()?, step.get(op.value())?.clone()).and(Flow::DONE)
}

fn change_references<'m>(
    step: &mut Step<'_, 'm>,
    change: fn(&mut Step, usize, i64) -> Checked<()>,
) -> Next<'m> {
    let op: asynchronous::RuntimeRefCount = step.view()?;
    change(step, step.get(op.operand())?.handle()?, op.count().or_unsupported()?).and(Flow::DONE)
}

fn pool_size<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let state = &mut step.world.state.asynchronous;
    state.has_read_pool_size = true;
    Ok(Flow::Result(Datum::index(state.pool_size.unwrap_or(USUAL_POOL_SIZE))))
}

/// A program that asked for the pool's size is run again with other answers.
pub fn other_pool_sizes(world: &World) -> Vec<Rerun> {
    let rerun = |size| Rerun {
        configure: Box::new(move |world| world.state.asynchronous.pool_size = Some(size)),
        message: "the result depends on the number of worker threads",
    };
    if world.state.asynchronous.has_read_pool_size { OTHER_POOL_SIZES.map(rerun).into() } else { Vec::new() }
}
