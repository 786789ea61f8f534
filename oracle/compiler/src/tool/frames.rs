//! The functions on the stack of a tool that crashed.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::pattern;
use crate::symbols::{name_frame, without_arguments};

/// Where a frame's code is, and its name if the tool could tell.
struct Frame<'t> {
    file: &'t str,
    offset: Option<u64>,
    name: Option<&'t str>,
}

/// Innermost first, without the signal handler and the C library. `asked` is what LLVM asked its symbolizer. Where
/// no frame has a name, addresses serve.
pub fn of(log: &str, asked: &str) -> Vec<String> {
    static SANITIZER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)^ +#\d+ 0x\w+ +(?:in (?<name>.+?) )?(?:\((?<file>.*)\+0x(?<offset>\w+)\)(?: \(BuildId.*)?|\S+)$",
        )
    });
    static ASKED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^"?(?<file>.*?)"? 0x(?<offset>\w+)$"#));
    static DUMP: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^\d+ +(?<file>\S+) +0x(?<offset>\w+)(?: (?<name>.*) \+ \d+)?$"));
    // A sanitizer goes on to say where the memory was allocated and freed. LLVM's own dump looks alike.
    let report =
        log.split("Stack dump:").next().filter(|it| it.contains("Sanitizer") || it.contains("runtime error"));
    let first_stack =
        report.unwrap_or_default().split("\n\n").find(|paragraph| SANITIZER.is_match(paragraph));
    let reported = parse(&SANITIZER, first_stack.unwrap_or_default());
    let [asked, dumped] = [parse(&ASKED, asked), parse(&DUMP, log)].map(below_the_handler);
    let named = [&reported, &asked, &dumped]
        .map(|stack| stack.iter().filter_map(Frame::function).collect::<Vec<_>>());
    named.into_iter().find(|names| !names.is_empty()).unwrap_or_else(|| {
        let address =
            |frame: &Frame| Some(format!("{} {:#x}", frame.file.rsplit('/').next()?, frame.offset?));
        if asked.is_empty() { dumped } else { asked }.iter().filter_map(address).collect()
    })
}

fn parse<'t>(form: &Regex, text: &'t str) -> Vec<Frame<'t>> {
    let frame = |found: regex::Captures<'t>| {
        let [file, offset, name] =
            ["file", "offset", "name"].map(|group| found.name(group).map(|it| it.as_str()));
        Frame {
            file: file.unwrap_or_default(),
            offset: offset.and_then(|it| u64::from_str_radix(it, 16).ok()),
            name,
        }
    };
    form.captures_iter(text).map(frame).collect()
}

/// A handler returns through the C library.
fn below_the_handler(stack: Vec<Frame>) -> Vec<Frame> {
    let is_libc = |frame: &Frame| {
        let name = frame.file.rsplit('/').next().unwrap_or_default();
        ["libc.", "libc-", "libpthread"].iter().any(|start| name.starts_with(start))
    };
    stack.into_iter().skip_while(|frame| !is_libc(frame)).filter(|frame| !is_libc(frame)).collect()
}

impl Frame<'_> {
    fn function(&self) -> Option<String> {
        let file = Some(Path::new(self.file)).filter(|file| file.is_absolute());
        let from_table = || name_frame((file?, self.offset?));
        let is_sanitizers = |name: &String| name.starts_with("__") || name.starts_with("operator ");
        self.name.map(without_arguments).or_else(from_table).filter(|name| !is_sanitizers(name))
    }
}
