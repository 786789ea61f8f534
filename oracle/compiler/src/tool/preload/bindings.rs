//! Where the dynamic linker notes the functions that it has looked up.

use std::ops::Range;

const DT_PLTRELSZ: usize = 2;
const DT_PLTGOT: usize = 3;
const RELOCATION_BYTES: usize = 24;
const RESERVED_ENTRIES: usize = 3;

/// The start of `struct link_map`.
#[repr(C)]
struct Object {
    _address_and_name: [usize; 2],
    /// Tags with their values, up to the tag 0.
    dynamic: *const [usize; 2],
    next: *const Object,
}

/// The start of `struct r_debug`.
#[repr(C)]
struct Loaded {
    _version: i32,
    first: *const Object,
}

unsafe extern "C" {
    static _r_debug: Loaded;
}

/// The `.got.plt` of the program and of each library.
pub fn tables() -> impl Iterator<Item = Range<usize>> {
    // SAFETY: the dynamic linker keeps these lists for debuggers, and nothing is loaded or unloaded meanwhile.
    unsafe {
        std::iter::successors(_r_debug.first.as_ref(), |object| object.next.as_ref()).filter_map(|object| {
            let entries =
                (0..).map(|position| object.dynamic.add(position).read()).take_while(|[tag, _]| *tag != 0);
            let value = |wanted| entries.clone().find(|[tag, _]| *tag == wanted).map(|[_, value]| value);
            let (start, count) =
                (value(DT_PLTGOT)?, RESERVED_ENTRIES + value(DT_PLTRELSZ)? / RELOCATION_BYTES);
            Some(start..start + count * size_of::<usize>())
        })
    }
}
