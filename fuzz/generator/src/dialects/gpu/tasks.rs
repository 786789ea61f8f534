//! Tasks that end in GPU work, whose wait a pass may move out to whoever awaits them.

use super::{launch, transfers};
use crate::Generator;
use crate::dialects::asynchronous::{ASYNC_EXECUTE, may_spawn, spawn};

pub fn task(g: &mut Generator) -> Option<()> {
    g.may_use_device().filter(|()| g.has(ASYNC_EXECUTE))?;
    may_spawn(g)?;
    if g.scope.of.gpu.buffers.is_empty() {
        return launch::launch(g);
    }
    let may_yield = g.one_in(2);
    let handles = spawn(g, false, may_yield, |g| {
        g.grow();
        let unused = std::mem::take(&mut g.scope.unused);
        g.sink(&unused);
        for _ in 0..g.within(1..=2) {
            let _ = g.pick(&[transfers::rearrange, transfers::rearrange, launch::launch])(g);
        }
        g.context.limit = 0;
    });
    g.scope.of.asynchronous.handles.extend(handles);
    Some(())
}
