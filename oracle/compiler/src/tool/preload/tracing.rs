//! Puts a tool's next run of passes under the hooks, if the supervisor has left a plan.

use std::ffi::c_int;
use std::fs::{self, File};
use std::mem::transmute;
use std::os::fd::AsRawFd;

use super::hooks;
use super::hooks::plan::{Function, VARIABLE};
use super::hooks::recorder::Printer;

/// Room for a stream, or for printing flags.
type Object = [usize; 64];

/// # Safety
///
/// The process must have one thread.
pub unsafe fn begin() {
    if let Some(plan) = std::env::var_os(VARIABLE).and_then(|path| fs::read_to_string(path).ok()) {
        // SAFETY: the supervisor has the addresses from the tool's own symbols.
        unsafe { hooks::install(&plan, &[], printer) };
    }
}

/// A tool has no C API.
fn printer(functions: &[usize]) -> Option<Printer> {
    let &[print, new_flags, make_generic, new_stream] = functions.get(Function::Print as usize..)? else {
        return None;
    };
    Some(Box::new(move |op, log: &File| {
        let (mut stream, mut flags): (Object, Object) = ([0; _], [0; _]);
        let (should_close, is_unbuffered) = (false, true);
        // SAFETY: the functions have these types. Neither object owns anything, so neither is destroyed.
        unsafe {
            type NewStream = unsafe extern "C" fn(&mut Object, c_int, bool, bool, c_int);
            transmute::<usize, NewStream>(new_stream)(
                &mut stream,
                log.as_raw_fd(),
                should_close,
                is_unbuffered,
                0,
            );
            transmute::<usize, unsafe extern "C" fn(&mut Object)>(new_flags)(&mut flags);
            transmute::<usize, unsafe extern "C" fn(&mut Object, bool)>(make_generic)(&mut flags, true);
            transmute::<usize, unsafe extern "C" fn(usize, &mut Object, &Object)>(print)(
                op,
                &mut stream,
                &flags,
            );
        }
    }))
}
