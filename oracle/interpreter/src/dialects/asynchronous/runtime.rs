//! `async.runtime`, but for the two ops that resume coroutines.

use mlir_hunt_ir::Attribute;

use super::objects::Status;
use crate::datum::Datum;
use crate::dialects::Table;
use crate::outcome::Checked;
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    ("async.runtime.create", |step| Ok(Flow::Result(Datum::Handle(step.create(step.result_type()?)?)))),
    ("async.runtime.create_group", create_group),
    ("async.runtime.add_to_group", add_to_group),
    ("async.runtime.set_available", |step| step.complete(object(step)?, Status::Available).and(Flow::DONE)),
    ("async.runtime.set_error", |step| step.complete(object(step)?, Status::Error).and(Flow::DONE)),
    ("async.runtime.is_error", |step| Ok(Flow::Result(Datum::bits(step.is_error(object(step)?)?.into())))),
    ("async.runtime.await", blocking_await),
    ("async.runtime.load", |step| step.load_payload(object(step)?).map(Flow::Result)),
    ("async.runtime.store", |step| {
        step.store_payload(step.operand(1)?.handle()?, step.operand(0)?.clone()).and(Flow::DONE)
    }),
    ("async.runtime.add_ref", |step| step.add_references(object(step)?, count(step)?).and(Flow::DONE)),
    ("async.runtime.drop_ref", |step| step.drop_references(object(step)?, count(step)?).and(Flow::DONE)),
    ("async.runtime.num_worker_threads", pool_size),
];

fn object(step: &Step) -> Checked<usize> {
    step.operand(0)?.handle()
}

fn count(step: &Step) -> Checked<i64> {
    step.attribute("count", Attribute::as_integer)
}

pub fn create_group<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    Ok(Flow::Result(Datum::Handle(step.create_group(step.operand(0)?.observed()? as i64)?)))
}

pub fn add_to_group<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let rank_is_used = step.op.results.iter().any(|&rank| step.world.is_used(rank));
    Ok(Flow::Result(Datum::index(step.add_to_group(
        object(step)?,
        step.operand(1)?.handle()?,
        rank_is_used,
    )?)))
}

fn blocking_await<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    step.wait_for(object(step)?, true, |_| Flow::DONE)
}

/// A program that asks is run again with other answers.
fn pool_size<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    const USUAL: i64 = 4;
    step.world.asynchronous.read_pool_size = true;
    Ok(Flow::Result(Datum::index(step.world.asynchronous.pool_size.unwrap_or(USUAL))))
}
