//! Turns a function of the process to one of ours, on x86-64.
//!
//! Its first bytes become a jump. To call it, they are put back for a while, which needs no trampoline and is sound because a
//! traced pass has one thread.

use std::ffi::c_int;

const PAGE: usize = 4096;
const READ_WRITE_EXECUTE: c_int = 7;
/// `movabs rax, …` and `jmp rax`. No hooked function takes anything in `rax`.
const JUMP_BYTES: usize = 12;

unsafe extern "C" {
    fn mprotect(address: *mut u8, length: usize, protection: c_int) -> c_int;
}

#[derive(Clone, Copy)]
pub struct Patch {
    pub function: usize,
    original: [u8; JUMP_BYTES],
    jump: [u8; JUMP_BYTES],
}

impl Patch {
    /// `None` where code cannot be written.
    ///
    /// # Safety
    ///
    /// `function` must be the address of one that is longer than the jump, and `hook` of one that is called alike.
    pub unsafe fn new(function: usize, hook: usize) -> Option<Self> {
        let page = function / PAGE * PAGE;
        let mut jump = [0x48, 0xb8, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xe0];
        jump[2..10].copy_from_slice(&hook.to_le_bytes());
        // SAFETY: the pages hold the function, and keep the rights that they had.
        unsafe {
            let is_writable = cfg!(target_arch = "x86_64")
                && mprotect(page as *mut u8, function + JUMP_BYTES - page, READ_WRITE_EXECUTE) == 0;
            is_writable.then(|| Self {
                function,
                original: (function as *const [u8; JUMP_BYTES]).read(),
                jump,
            })
        }
    }

    pub fn set(self, is_hooked: bool) {
        let bytes = if is_hooked { self.jump } else { self.original };
        // SAFETY: `new` has made them writable, and no call is between them.
        unsafe { (self.function as *mut [u8; JUMP_BYTES]).write_volatile(bytes) }
    }
}
