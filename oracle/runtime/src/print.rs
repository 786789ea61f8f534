//! The print helpers of MLIR's runner libraries, writing to a buffer. They print what those print, but a NaN has no
//! sign, since that differs from run to run.

use std::ffi::{CStr, c_char, c_int};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::number::{Brain, Half, Number, small_float};
use crate::{Ending, Symbol, is_running, symbols, threads};

pub const SYMBOLS: &[Symbol] = symbols! {
    "printI64" => print_number::<i64>,
    "printU64" => print_number::<u64>,
    "printF32" => print_number::<f32>,
    "printF64" => print_number::<f64>,
    "printF16" => print_f16,
    "printBF16" => print_bf16,
    "printApFloat" => print_small_float,
    "printString" => print_string,
    "printOpen" => print_open,
    "printClose" => print_close,
    "printComma" => print_comma,
    "printNewline" => print_newline,
    "puts" => puts,
};

/// Twice what the interpreter lets a program print.
const MAX_OUTPUT_BYTES: usize = 2 << 20;

struct Output {
    text: String,
    /// Where the line of the last `puts` begins, if nothing was printed after it.
    last_puts: Option<usize>,
}

fn output() -> MutexGuard<'static, Output> {
    static OUTPUT: Mutex<Output> = Mutex::new(Output { text: String::new(), last_puts: None });
    OUTPUT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Empties the buffer and returns what was printed.
pub fn take_output() -> String {
    let mut output = output();
    output.last_puts = None;
    std::mem::take(&mut output.text)
}

/// Takes out of the buffer the message that a failed `cf.assert` prints just before it aborts.
pub fn take_assertion() -> String {
    let mut output = output();
    let start = output.last_puts.take().unwrap_or(output.text.len());
    output.text.split_off(start).trim_end_matches('\n').to_owned()
}

/// Returns where the text begins.
pub fn print(text: &str) -> usize {
    let start = output().text.len();
    if start <= MAX_OUTPUT_BYTES {
        let mut output = output();
        output.text.push_str(text);
        output.last_puts = None;
    } else if is_running() {
        threads::end_run(Ending::Limit(format!("the program prints more than {MAX_OUTPUT_BYTES} bytes")));
    }
    start
}

extern "C" fn print_number<T: Number>(number: T) {
    print(&number.text());
}

extern "C" fn print_f16(bits: u32) {
    print_number(Half(bits as u16));
}

extern "C" fn print_bf16(bits: u32) {
    print_number(Brain(bits as u16));
}

/// `semantics` is the format's number in LLVM's `APFloat`.
extern "C" fn print_small_float(semantics: i32, bits: u64) {
    match small_float(semantics, bits as u8) {
        Some(number) => print_number(number),
        None if is_running() => {
            threads::end_run(Ending::Unsupported("the runtime cannot print this kind of float".to_owned()))
        }
        None => {}
    }
}

unsafe extern "C" fn print_string(text: *const c_char) {
    // SAFETY: lowered code passes a C string.
    print(&unsafe { CStr::from_ptr(text) }.to_string_lossy());
}

unsafe extern "C" fn puts(text: *const c_char) -> c_int {
    // SAFETY: lowered code passes a C string.
    let start = print(&(unsafe { CStr::from_ptr(text) }.to_string_lossy() + "\n"));
    output().last_puts = Some(start);
    0
}

extern "C" fn print_open() {
    print("( ");
}

extern "C" fn print_close() {
    print(" )");
}

extern "C" fn print_comma() {
    print(", ");
}

extern "C" fn print_newline() {
    print("\n");
}
