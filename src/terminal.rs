//! Text for people. Results go to standard output, and all else to standard error.

use std::io::{self, ErrorKind, IsTerminal, Write};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use mlir_hunt_ir::Position;
use mlir_hunt_oracle::{Finding, Reason};

use crate::files::Input;
use crate::outcome::Problem;

/// A reader that has seen enough, such as `head`, is no error.
pub fn print(text: &(impl AsRef<[u8]> + ?Sized)) -> Result<(), Problem> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Problem::internal(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn note(text: &str) {
    // There is nowhere left to say that this failed.
    let _ = writeln!(io::stderr(), "{text}");
}

/// A position as `file:line:column`. One without a file is in `input`.
pub fn place(input: &Input, position: &Position) -> String {
    Position { file: position.file.clone().or_else(|| Some(input.name.clone())), ..*position }.to_string()
}

/// A message, with the lines of `input` that it is about.
pub fn diagnostic(label: &str, reason: &Reason, input: Option<&Input>) -> String {
    let Some(input) = input else { return format!("{label}: {}", reason.message) };
    let text = str::from_utf8(&input.bytes).unwrap_or_default().trim_start_matches('\u{feff}');
    let spans: Option<Vec<_>> = reason.positions.iter().map(|position| span_of(text, position)).collect();
    let Some(spans) = spans.filter(|spans| !spans.is_empty()) else {
        let places: Vec<String> = reason.positions.iter().map(|position| place(input, position)).collect();
        return format!(
            "{label}: {}: {}",
            if places.is_empty() { input.name.clone() } else { places.join(" and ") },
            reason.message
        );
    };
    let kinds = [AnnotationKind::Primary, AnnotationKind::Context];
    let snippet = Snippet::source(text)
        .path(&input.name)
        .annotations(kinds.into_iter().zip(spans).map(|(kind, span)| kind.span(span)));
    let renderer = if io::stderr().is_terminal() { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[Level::ERROR.with_name(label).primary_title(&reason.message).element(snippet)])
}

/// The word at a position.
fn span_of(text: &str, position: &Position) -> Option<std::ops::Range<usize>> {
    let line_start: usize =
        text.split_inclusive('\n').take(position.line.checked_sub(1)? as usize).map(str::len).sum();
    let start = line_start + position.column.checked_sub(1)? as usize;
    let rest = text.get(start..).filter(|_| position.file.is_none())?;
    Some(start..start + rest.find([' ', '(', '\r', '\n']).unwrap_or(rest.len()))
}

/// The lines that follow a finding's headline.
pub fn details(finding: &Finding) -> String {
    const MOST_LINES: usize = 8;
    let mut lines = vec![finding.message.lines().next().unwrap_or_default().to_owned()];
    lines.extend(finding.rewrite.iter().map(|it| format!("rewrite: {}", it.rewrite.cpp_name())));
    lines.extend(finding.frames.iter().take(4).map(|frame| format!("in {frame}")));
    if let (Some(expected), Some(actual)) = (&finding.expected, &finding.actual) {
        // Far into a long output, start just before the first difference.
        let common = expected.lines().zip(actual.lines()).take_while(|(a, b)| a == b).count();
        let skipped = common.saturating_sub(MOST_LINES / 2);
        for (label, output) in [("expected:", expected), ("actual:  ", actual)] {
            let shown: Vec<&str> = output.lines().skip(skipped).take(MOST_LINES).collect();
            let [before, after] = [skipped > 0, output.lines().count() > skipped + MOST_LINES]
                .map(|is_cut| is_cut.then_some("…"));
            let parts: Vec<&str> = before.into_iter().chain(shown).chain(after).collect();
            lines.push(format!(
                "{label} {}",
                if parts.is_empty() { "no output".to_owned() } else { parts.join(" ⏎ ") }
            ));
        }
    }
    lines.extend(finding.ptx.iter().flat_map(|ptx| ptx.lines()).map(|line| format!("| {line}")));
    lines.extend(finding.device.map(|device| format!("on --device {device}")));
    lines.extend(finding.schedule.map(|seed| format!("under --schedule {seed}")));
    lines.extend(finding.elimination.iter().map(|how| format!("blamed by elimination: {how}")));
    lines.iter().map(|line| format!("    {line}\n")).collect()
}

pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
