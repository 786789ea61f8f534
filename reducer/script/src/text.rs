//! Reduces a file that kills MLIR's parser. No IR can be made of it, so it loses lines and then tokens.

use std::sync::LazyLock;

use mlir_hunt_reducer::Progress;
use regex::bytes::Regex;

use crate::Error;
use crate::tester::Tester;

/// `file` is interesting, and so is the result.
pub fn reduce(tester: &Tester, mut file: Vec<u8>) -> Result<Vec<u8>, Error> {
    static PIECES: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [r"(?-u).*\n?", r#"(?s-u)(?:"(?:[^"\\]|\\.)*"|[\w%@#!^.$]+|.)\s*"#]
            .map(|it| Regex::new(it).expect("the patterns are tested"))
    });
    loop {
        let before = file.len();
        for piece in &*PIECES {
            file = without_chunks(tester, piece.find_iter(&file).map(|it| it.as_bytes()).collect())?;
        }
        if file.len() == before {
            return Ok(file);
        }
    }
}

/// Chunks halve in length. Short ones are tried at every position, so that a pair of brackets can go.
fn without_chunks(tester: &Tester, mut pieces: Vec<&[u8]>) -> Result<Vec<u8>, Error> {
    const SHORT: usize = 4;
    let (mut length, mut best) = (pieces.len().div_ceil(2), pieces.concat());
    while length > 0 {
        let mut start = 0;
        while start < pieces.len() && !(tester.watch.is_interrupted)() {
            let end = pieces.len().min(start + length);
            let candidate = [pieces[..start].concat(), pieces[end..].concat()].concat();
            if tester.test_beside(&candidate, &best)? {
                pieces.drain(start..end);
                best = candidate;
                (tester.watch.notify)(Progress { text: Some(&best), ..tester.watch.progress() });
            } else {
                start += if length > SHORT { length } else { 1 };
            }
        }
        length = if length > 2 * SHORT { length / 2 } else { length - 1 };
    }
    Ok(best)
}
