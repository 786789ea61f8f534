//! The 22 entry points of MLIR's async runtime. Each is a point at which another thread may run.

mod objects;

pub use self::objects::Objects;
use self::objects::{Handle, Kind};
use crate::threads::{self, Awaited, Job};
use crate::{Subject, Symbol, heap, symbols, with_state};

pub const SYMBOLS: &[Symbol] = symbols! {
    "mlirAsyncRuntimeAddRef" => add_ref,
    "mlirAsyncRuntimeDropRef" => drop_ref,
    "mlirAsyncRuntimeCreateToken" => create_token,
    "mlirAsyncRuntimeCreateValue" => create_value,
    "mlirAsyncRuntimeCreateGroup" => create_group,
    "mlirAsyncRuntimeEmplaceToken" => complete::<TOKEN, false>,
    "mlirAsyncRuntimeEmplaceValue" => complete::<VALUE, false>,
    "mlirAsyncRuntimeSetTokenError" => complete::<TOKEN, true>,
    "mlirAsyncRuntimeSetValueError" => complete::<VALUE, true>,
    "mlirAsyncRuntimeIsTokenError" => is_error::<TOKEN>,
    "mlirAsyncRuntimeIsValueError" => is_error::<VALUE>,
    "mlirAsyncRuntimeIsGroupError" => is_error::<GROUP>,
    "mlirAsyncRuntimeAwaitToken" => wait::<TOKEN>,
    "mlirAsyncRuntimeAwaitValue" => wait::<VALUE>,
    "mlirAsyncRuntimeAwaitAllInGroup" => wait::<GROUP>,
    "mlirAsyncRuntimeGetValueStorage" => value_storage,
    "mlirAsyncRuntimeAddTokenToGroup" => add_token_to_group,
    "mlirAsyncRuntimeExecute" => execute,
    "mlirAsyncRuntimeAwaitTokenAndExecute" => wait_and_execute::<TOKEN>,
    "mlirAsyncRuntimeAwaitValueAndExecute" => wait_and_execute::<VALUE>,
    "mlirAsyncRuntimeAwaitAllInGroupAndExecute" => wait_and_execute::<GROUP>,
    // MLIR spells it so.
    "mlirAsyncRuntimGetNumWorkerThreads" => pool_size,
};

const TOKEN: u8 = Kind::Token as u8;
const VALUE: u8 = Kind::Value as u8;
const GROUP: u8 = Kind::Group as u8;

type Resume = unsafe extern "C" fn(*mut u8);

/// Gives way, then finds the object, which must be of `kind` if one is given.
fn enter(handle: Handle, kind: Option<u8>) -> usize {
    threads::give_way();
    match with_state(|state| state.look_up(handle, kind)) {
        Ok(object) => object,
        Err(fault) => threads::stop(Subject::AsyncCalls, fault),
    }
}

extern "C" fn add_ref(handle: Handle, count: i64) {
    let object = enter(handle, None);
    with_state(|state| state.change_references(object, count));
}

extern "C" fn drop_ref(handle: Handle, count: i64) {
    add_ref(handle, count.wrapping_neg());
}

extern "C" fn create_token() -> Handle {
    with_state(|state| state.create(Kind::Token, 1, std::ptr::null_mut()))
}

/// MLIR's runtime keeps a payload in a `std::vector` of bytes, so it is aligned as `malloc` aligns.
extern "C" fn create_value(size: i64) -> Handle {
    let storage = heap::malloc(size as usize);
    with_state(|state| state.create(Kind::Value, 1, storage))
}

extern "C" fn create_group(size: i64) -> Handle {
    with_state(|state| state.create(Kind::Group, size, std::ptr::null_mut()))
}

extern "C" fn complete<const KIND: u8, const IS_ERROR: bool>(handle: Handle) {
    let object = enter(handle, Some(KIND));
    with_state(|state| state.complete(object, IS_ERROR)).into_iter().for_each(resume);
    // The producer's reference.
    drop_ref(handle, 1);
}

extern "C" fn is_error<const KIND: u8>(handle: Handle) -> bool {
    let object = enter(handle, Some(KIND));
    with_state(|state| state.objects.has_error(object))
}

extern "C" fn wait<const KIND: u8>(handle: Handle) {
    threads::block_on(Awaited::Object(enter(handle, Some(KIND))));
    // It must have stayed alive for the whole wait.
    enter(handle, Some(KIND));
}

extern "C" fn value_storage(handle: Handle) -> *mut u8 {
    let object = enter(handle, Some(VALUE));
    with_state(|state| state.storage(object))
}

extern "C" fn add_token_to_group(token: Handle, group: Handle) -> i64 {
    let (token, group) = (enter(token, Some(TOKEN)), enter(group, Some(GROUP)));
    let (rank, woken) = with_state(|state| state.add_to_group(token, group));
    woken.into_iter().for_each(resume);
    rank
}

extern "C" fn execute(frame: *mut u8, resume: Resume) {
    with_state(|state| {
        state.heap.note_frame(frame);
        state.threads.enqueue(Job { frame, resume });
    });
    threads::give_way();
}

extern "C" fn wait_and_execute<const KIND: u8>(handle: Handle, frame: *mut u8, resume_frame: Resume) {
    let object = enter(handle, Some(KIND));
    let ready = with_state(|state| {
        state.heap.note_frame(frame);
        state.objects.run_when_ready(object, Job { frame, resume: resume_frame })
    });
    ready.into_iter().for_each(resume);
    threads::give_way();
}

extern "C" fn pool_size() -> i64 {
    with_state(|state| state.threads.pool_size as i64)
}

/// Goes on with a coroutine whose wait is over: here and now, or as a new task.
fn resume(job: Job) {
    /// Each level keeps a frame of lowered code on the stack.
    const MAX_INLINE_DEPTH: u32 = 64;
    let is_inline = with_state(|state| {
        // A program whose tasks block is promised a thread for each, so none may borrow another's.
        let is_inline = state.threads.is_pool_bounded
            && state.objects.inline_depth < MAX_INLINE_DEPTH
            && state.threads.policy.resumes_inline();
        if is_inline {
            state.objects.inline_depth += 1
        } else {
            state.threads.enqueue(job)
        }
        is_inline
    });
    if is_inline {
        job.run();
        with_state(|state| state.objects.inline_depth -= 1);
    }
}
