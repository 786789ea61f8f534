//! How a command fails, without what changes as its input gets smaller.

use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::LazyLock;

use mlir_hunt_compiler::{Crash, Failure, explain_failure};
use regex::Regex;

/// Frames that any crash may have.
const PLUMBING: [&str; 4] = ["std::", "mlir::detail::", "llvm::report_", "llvm::llvm_unreachable"];
/// LLVM shows no more of a stack.
const MOST_FRAMES: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symptom {
    /// `message` is the assertion or the like, and may be empty.
    Crash {
        cause: String,
        message: String,
        frames: Vec<String>,
    },
    /// It ends in whichever function happens to touch the limit.
    StackOverflow,
    Error {
        code: Option<i32>,
        message: String,
    },
    /// The command has not even started, as when it lacks a library.
    CannotStart(String),
}

impl Symptom {
    /// `None` for a success. `asked` is what LLVM asked its symbolizer.
    pub fn of(status: ExitStatus, log: &str, asked: &str) -> Option<Self> {
        let code = status.code().or(status.signal().map(|signal| 128 + signal));
        Some(match explain_failure(Some(status).filter(|it| !it.success())?, log, asked) {
            Failure::Crash(crash) if crash.cause == "SIGSEGV" && asked.lines().count() >= MOST_FRAMES - 1 => {
                Self::StackOverflow
            }
            Failure::Crash(crash) => {
                let frames = unnamed_top(status, asked).unwrap_or(crash.frames);
                Self::of_crash(Crash { frames, ..crash })
            }
            Failure::BadPipeline(message) if code == Some(127) => Self::CannotStart(message),
            Failure::Refused(_) if log.trim().is_empty() => Self::Error { code, message: String::new() },
            other => Self::Error { code, message: without_values(&other.to_string()) },
        })
    }

    fn of_crash(Crash { cause, message, mut frames }: Crash) -> Self {
        // Unless the crash is in LLVM itself, those are its containers and casts.
        let is_in_mlir = frames.iter().take(8).any(|it| it.starts_with("mlir::"));
        frames.retain(|it| {
            !(PLUMBING.iter().any(|start| it.starts_with(start)) || is_in_mlir && it.starts_with("llvm::"))
        });
        frames.truncate(if message.is_empty() { 2 } else { 1 });
        let is_source_text = message.starts_with("Assertion ") || message.starts_with("UNREACHABLE");
        Self::Crash {
            cause,
            message: if is_source_text { message } else { without_values(&message) },
            frames,
        }
    }
}

/// The addresses of the top frames, if most have no name. The few names that a stripped library has are those of its entry
/// points, which every crash shares.
fn unnamed_top(status: ExitStatus, asked: &str) -> Option<Vec<String>> {
    const TOP: usize = 4;
    let is_libc = |line: &&str| ["/libc.", "/libc-", "/libpthread"].iter().any(|name| line.contains(name));
    // A handler returns through the C library.
    let handler = asked.lines().find(is_libc)?;
    let top: Vec<&str> =
        asked.lines().skip_while(|it| !is_libc(it)).filter(|it| !is_libc(it)).take(TOP).collect();
    let names = match explain_failure(status, "", &format!("{handler}\n{}\n", top.join("\n"))) {
        Failure::Crash(crash) => crash.frames.iter().filter(|it| !it.contains(" 0x")).count(),
        _ => return None,
    };
    let address = |line: &&str| line.rsplit('/').next().unwrap_or(line).replace('"', "");
    (2 * names < top.len()).then(|| top.iter().map(address).collect())
}

/// The names of ops and attributes stay: to fail on another op is another fault.
fn without_values(message: &str) -> String {
    static RULES: LazyLock<[(Regex, &str); 6]> = LazyLock::new(|| {
        let rules = [
            // The op itself, printed after the complaint.
            (r#"(?s)(: (%|"[\w.]+"\()|\n).*"#, ""),
            // Types and attributes, and lists of them.
            (r"\B'([^']*[<(\[][^']*[>)\]][^']*|![^']+|index|[a-z]+\d\w*)'\B", "_"),
            (r"[!#]?[\w.]+<.*>|![a-z_]+\.[\w.]+|\[[\d?, -]*\]", "_"),
            (
                r#"@"[^"]*"|[%@^][\w.$#]+|(symbol(?: named)?|alias id|function) '[^']*'|'([\w.$]+)'( does not reference)"#,
                "${1}_$3",
            ),
            (r"-?\b(0x[[:xdigit:]]+|\d[\w.]*|(?:[su]?i|b?f)\d+)\b", "N"),
            (r"_(, _)+", "_"),
        ];
        rules.map(|(pattern, to)| (Regex::new(pattern).expect("the patterns are tested"), to))
    });
    RULES.iter().fold(message.to_owned(), |text, (pattern, to)| pattern.replace_all(&text, *to).into_owned())
}

impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Crash { cause, message, frames } => {
                f.write_str(cause)?;
                Some(message).filter(|it| !it.is_empty()).map_or(Ok(()), |it| write!(f, ": {it}"))?;
                if frames.is_empty() { Ok(()) } else { write!(f, " in {}", frames.join(" < ")) }
            }
            Self::StackOverflow => f.write_str("a stack overflow"),
            Self::Error { code, message } if message.is_empty() => {
                write!(f, "exit status {} without a message", code.unwrap_or_default())
            }
            Self::Error { message, .. } | Self::CannotStart(message) => write!(f, "the error `{message}`"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(log: &str) -> Option<Symptom> {
        Symptom::of(ExitStatus::from_raw(1 << 8), log, "")
    }

    #[test]
    fn an_error_is_the_same_at_another_place_and_with_other_values() {
        for [one, other] in [
            [
                "a:1:2: error: 'x.y' op operand #1 must be index, but got 'i8'",
                "b:7:9: error: 'x.y' op operand #0 must be index, but got 'tensor<2x?xf32>'",
            ],
            [
                "warning: w\nerror: failed to legalize operation 'x.y': %0 = \"x.y\"(%a)",
                "error: failed to legalize operation 'x.y': \"x.y\"() : () -> ()\nerror: more",
            ],
            ["error: %a of !t.v<[1,2],f32> in @f needs 64 bytes", "error: %1 of !t.i in @g_0 needs 8 bytes"],
            ["error: redefinition of symbol named 'f'", "error: redefinition of symbol named 'g'"],
        ] {
            assert_eq!(error(one), error(other));
        }
    }

    #[test]
    fn an_error_about_another_op_attribute_or_token_is_another() {
        for [one, other] in [
            ["failed to legalize operation 'x.conv2d'", "failed to legalize operation 'x.conv3d'"],
            ["'x.y' op requires attribute 'a'", "'x.y' op requires attribute 'b'"],
            ["expected '('", "expected '<'"],
        ] {
            assert_ne!(error(&format!("error: {one}")), error(&format!("error: {other}")));
        }
    }

    #[test]
    fn a_crash_is_known_by_its_top_frames_or_else_by_their_addresses() {
        let crash = |names: &[&str]| {
            let frames = names.iter().map(|&it| it.to_owned()).collect();
            Symptom::of_crash(Crash { cause: "SIGSEGV".to_owned(), message: String::new(), frames })
                .to_string()
        };
        assert_eq!(
            crash(&["llvm::cast", "mlir::A", "std::b", "mlir::B", "mlir::C"]),
            "SIGSEGV in mlir::A < mlir::B"
        );
        assert_eq!(crash(&["llvm::A", "llvm::B", "main"]), "SIGSEGV in llvm::A < llvm::B");
        let asked =
            "\"/l/x.so\" 0x1\n\"/l/libc.so.6\" 0x2\n\"/l/x.so\" 0x3\n\"/l/x.so\" 0x4\n\"/l/x.so\" 0x5\n";
        let stripped = Symptom::of(
            ExitStatus::from_raw(11),
            "0  x.so 0x1\n1  libc.so.6 0x2\n2  x.so 0x9 runMain + 1\n",
            asked,
        );
        assert_eq!(stripped.unwrap().to_string(), "SIGSEGV in x.so 0x3 < x.so 0x4");
    }
}
