use std::collections::HashSet;
use std::fmt::Write;

use super::*;

struct Counting<F> {
    accepts: F,
    width: usize,
    tests: usize,
    bytes: usize,
}

impl<F: Fn(&str) -> bool> Predicate for Counting<F> {
    fn width(&self) -> usize {
        self.width
    }

    fn first_interesting(&mut self, candidates: &[Vec<u8>], _: &[u8]) -> Result<Option<usize>, Error> {
        self.tests += candidates.len();
        self.bytes += candidates.iter().map(Vec::len).sum::<usize>();
        Ok(candidates.iter().position(|it| (self.accepts)(&String::from_utf8_lossy(it))))
    }

    fn is_exhausted(&self) -> bool {
        false
    }
}

/// The result, the tests, and the bytes that those had to read.
fn reduced(text: &str, width: usize, accepts: impl Fn(&str) -> bool) -> (String, usize, usize) {
    assert!(accepts(text));
    let mut counting = Counting { accepts, width, tests: 0, bytes: 0 };
    let result = reduce(text.into(), &mut counting).unwrap();
    (String::from_utf8(result).unwrap(), counting.tests, counting.bytes)
}

fn is_balanced(text: &str) -> bool {
    ["()", "[]", "{}"].iter().all(|pair| text.matches(&pair[..1]).count() == text.matches(&pair[1..]).count())
}

/// As a verifier would: the bad op counts only if each value and alias is defined.
fn is_bad_and_closed(text: &str) -> bool {
    let words: Vec<&str> = text.split([' ', '\n', ',', '(', ')']).filter(|it| !it.is_empty()).collect();
    let is_name = |word: &str| word.starts_with(['%', '#']);
    let defined: HashSet<&str> = words.windows(2).filter(|it| it[1] == "=").map(|it| it[0]).collect();
    words.windows(2).any(|it| it[0] == "bad" && it[1].starts_with('%'))
        && words.iter().all(|it| !is_name(it) || defined.contains(it))
        && text
            .lines()
            .all(|line| !line.contains('=') || line.contains(" = seed") || line.matches('%').count() != 1)
}

/// Each op uses the one before it and an earlier one, and has a location that is defined at the end.
fn chain(ops: usize) -> String {
    let mut text = "module {\n  func @f() {\n    %0 = seed\n".to_owned();
    for op in 1..ops {
        let name = if op == ops * 2 / 3 { "bad" } else { "add" };
        writeln!(text, "    %{op} = {name} %{}, %{} : i32 loc(#loc{op})", op - 1, op / 2).unwrap();
    }
    text += "    return\n  }\n}\n";
    (1..ops).for_each(|op| writeln!(text, "#loc{op} = loc(\"a.py\":{op}:1)").unwrap());
    text
}

#[test]
fn a_long_chain_of_uses_costs_few_tests_and_work_in_proportion_to_its_length() {
    for ops in [500, 8000] {
        let text = chain(ops);
        let (result, tests, bytes) = reduced(&text, 1, is_bad_and_closed);
        assert!(result.lines().count() <= 2, "{result}");
        assert!(tests < 150 && bytes < 20 * text.len(), "{ops}: {tests} tests, {} times", bytes / text.len());
    }
}

#[test]
fn the_result_does_not_depend_on_the_width() {
    assert_eq!(reduced(&chain(90), 1, is_bad_and_closed).0, reduced(&chain(90), 3, is_bad_and_closed).0);
}

#[test]
fn brackets_go_in_pairs_and_those_in_strings_and_comments_do_not_count() {
    let text = "f {\n  // )\n  a \"}\" [1, (2, x), 3] {\n    b -> c<[y, 4]>\n  }\n}\n";
    let (result, ..) = reduced(text, 1, |it| {
        let code = it.replace("// )", "").replace("\"}\"", "");
        assert!(is_balanced(&code), "{it}");
        code.contains('x') && code.contains("c<[y")
    });
    assert_eq!(result.split_whitespace().collect::<Vec<_>>(), ["x", "c<[y]>"]);
}

#[test]
fn deep_nests_long_lists_and_long_strings_are_halved() {
    let list: Vec<String> = (0..20_000).map(|it| it.to_string()).collect();
    for (text, needle, most_bytes) in [
        (format!("{}x{}", "[".repeat(20_000), "]".repeat(20_000)), "[[[x]]]", 7),
        (format!("{}x\n{}", "m {\n".repeat(5000), "}\n".repeat(5000)), "x", 2),
        (format!("{}x\n", "m {\n".repeat(5000)), "x", 2),
        (format!("dense<[{}]>", list.join(", ")), "12345,", 20),
        (format!("\"0x{0}FF{0}\"", "00".repeat(50_000)), "FF", 41),
    ] {
        let (result, tests, _) = reduced(&text, 1, |it| it.contains(needle));
        assert!(result.len() <= most_bytes && tests < 250, "{needle}: {tests} tests, {result}");
    }
}

#[test]
fn every_edit_applies_to_any_text() {
    const PIECES: [&str; 22] = [
        "{\n", "}", "}\n", "(", ")", "[", "]", "<", ">", "\n", " ", ",", "%a", "%b = ", "#c", "#c = ", "\"",
        "\\", "//", "loc", "^b", "é",
    ];
    let mut state = 1u64;
    for _ in 0..1500 {
        let pieces = (0..30).map(|_| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            PIECES[(state >> 33) as usize % PIECES.len()]
        });
        let text: String = pieces.collect();
        let layout = Layout::of(text.as_bytes());
        edits::indented(&layout);
        for pass in Pass::coarse().into_iter().chain(Pass::fine()) {
            let edits = pass.edits(&layout);
            for edits in edits.chunks(1).chain([&edits[..]]) {
                assert!(String::from_utf8(edits::apply(&layout, edits)).is_ok(), "{text:?}");
            }
        }
    }
}
