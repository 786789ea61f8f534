//! Why one of LLVM's tools failed, from its exit status and its standard error.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::LazyLock;

use regex::Regex;

use super::frames;
use crate::death::{crash_signal_name, fatal_message};
use crate::pattern;
use crate::protocol::{Crash, Diagnostic, Failure};

/// As a shell says that a program is missing, and the dynamic linker that a library or a symbol is.
const CANNOT_START: i32 = 127;

/// `asked` is what LLVM asked its symbolizer.
pub fn explain(status: ExitStatus, log: &str, asked: &str) -> Failure {
    static ERROR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^(?:(.*?):(\d+):(\d+): |.*?)error: (.*)"));
    // A wrapper reports its child's signal as a shell does, or as Python does: negated.
    let wrapped = status.code().filter(|&code| code > 128).map(|code| (code - 128).min(256 - code));
    let signal = status.signal().or(wrapped.filter(|&signal| signal > 1));
    if status.code() == Some(CANNOT_START) {
        return Failure::BadPipeline(log.lines().last().unwrap_or("the tool cannot start").to_owned());
    }
    let explanation = fatal_message(log);
    let cause = match (signal, &explanation) {
        (Some(signal), _) => match crash_signal_name(signal) {
            Some(name) => name,
            None => return Failure::Limit(format!("the tool was ended from outside, by signal {signal}")),
        },
        (None, Some(_)) => "fatal error",
        (None, None) => {
            let Some(error) = ERROR.captures(log) else {
                let line = if log.starts_with("Traceback") { log.lines().last() } else { log.lines().next() };
                let silent = || format!("it prints nothing, and ends with {status}");
                return Failure::Refused(Diagnostic {
                    message: line.map_or_else(silent, str::to_owned),
                    location: String::new(),
                });
            };
            let (file, message) = (error.get(1).map_or("", |file| file.as_str()), error[4].to_owned());
            return match file {
                _ if file.starts_with("MLIR Textual PassPipeline")
                    || log.contains("<Pass-Options-Parser>") =>
                {
                    Failure::BadPipeline(message)
                }
                "<stdin>" => Failure::Refused(Diagnostic {
                    message,
                    location: format!("\"-\":{}:{}", &error[2], &error[3]),
                }),
                _ => Failure::Refused(Diagnostic { message, location: String::new() }),
            };
        }
    };
    Failure::Crash(Crash {
        cause: cause.to_owned(),
        message: explanation.unwrap_or_default(),
        frames: frames::of(log, asked),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_assertion_is_a_crash_with_its_condition_and_the_frames_below_the_handler() {
        let log = "my-opt: A.cpp:7: void f(): Assertion `x && \"no x\"' failed.\nStack dump:\n\
            0  my-opt    0x0000000000401000 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) + 63\n\
            1  libc.so.6 0x00007ffff7a00000 abort + 211\n\
            2  my-opt    0x0000000000402000\n\
            3  my-opt    0x0000000000403000 mlir::Thing<int>::get(mlir::Value) const + 12\n";
        let Failure::Crash(crash) = explain(ExitStatus::from_raw(libc::SIGABRT), log, "") else { panic!() };
        assert_eq!(crash.to_string(), "SIGABRT: Assertion `x && \"no x\"' failed");
        assert_eq!(crash.frames, ["mlir::Thing::get"]);
    }

    #[test]
    fn a_fatal_message_loses_its_lines_and_addresses() {
        for (log, words) in [
            ("bad kind\nUNREACHABLE executed at /src/mlir/A.cpp:71!\n", "UNREACHABLE in A.cpp: bad kind"),
            ("UNREACHABLE executed at /src/mlir/A.cpp:71!\n", "UNREACHABLE in A.cpp"),
            (
                "==9==ERROR: AddressSanitizer: heap-use-after-free on address 0x60",
                "AddressSanitizer: heap-use-after-free",
            ),
            (
                "A.cpp:3:9: runtime error: load of misaligned address 0x11 for type\n",
                "UndefinedBehaviorSanitizer: load of misaligned address",
            ),
        ] {
            assert_eq!(fatal_message(log).as_deref(), Some(words));
        }
    }

    #[test]
    fn a_sanitizers_frames_are_those_of_the_access() {
        let log = "==9==ERROR: AddressSanitizer: heap-use-after-free on address 0x60\n    #0 0x4f in __asan_memcpy (/bin/o+0x4f)\n    \
            #1 0x5a in mlir::Op::get(int, int) const /src/Op.h:3:9\n\nfreed by thread T0 here:\n    #0 0x6b in mlir::Op::erase() /src/Op.h:9\n";
        let Failure::Crash(crash) = explain(ExitStatus::from_raw(1 << 8), log, "") else { panic!() };
        assert_eq!(crash.frames, ["mlir::Op::get"]);
    }

    #[test]
    fn a_crash_shows_through_a_wrapper_in_shell_or_python() {
        for code in [139, 245] {
            let failure = explain(ExitStatus::from_raw(code << 8), "", "");
            assert!(matches!(&failure, Failure::Crash(crash) if crash.cause == "SIGSEGV"), "{failure}");
        }
    }

    #[test]
    fn an_error_in_the_input_has_its_place() {
        let failure = explain(ExitStatus::from_raw(1 << 8), "<stdin>:3:9: error: expected ':'\n  a b\n", "");
        let (message, location) = ("expected ':'".to_owned(), "\"-\":3:9".to_owned());
        assert_eq!(failure, Failure::Refused(Diagnostic { message, location }));
    }
}
