//! The text of a known list: a signature or an ID on each line, and below it, if wanted, a reproducer.

use std::fmt;
use std::str::FromStr;

use mlir_hunt_oracle::Signature;

use super::{Entry, Known};
use crate::record::id_of;

const RECIPE: &str = "@";
const PROGRAM: &str = "|";
/// After a signature or an ID. A signature may have `#N`.
pub const REMARK: &str = " # ";

fn is_id(line: &str) -> bool {
    let hash = line.rsplit_once('-').map_or("", |(_, hash)| hash);
    line.chars().all(|next| next.is_ascii_alphanumeric() || next == '-')
        && hash.len() == 8
        && hash.chars().all(|next| next.is_ascii_hexdigit())
}

fn read_line(line: &str, entries: &mut Vec<(String, Entry)>) -> Result<(), String> {
    let reproducer = entries.last_mut().map(|(_, entry)| &mut entry.reproducer);
    let name = line.split(REMARK).next().unwrap_or(line).trim_end();
    if let Some(recipe) = line.strip_prefix(RECIPE) {
        let place =
            reproducer.filter(|it| it.is_none()).ok_or("a line with `@` comes right after its signature")?;
        let recipe = serde_json::from_str(recipe).map_err(|error| format!("in its JSON: {error}"))?;
        *place = Some((recipe, String::new()));
    } else if let Some(text) = line.strip_prefix(PROGRAM) {
        let (_, program) =
            reproducer.and_then(Option::as_mut).ok_or("a line with `|` comes after one with `@`")?;
        program.extend([text.strip_prefix(' ').unwrap_or(text), "\n"]);
    } else if is_id(name) {
        entries.push((name.to_owned(), Entry::default()));
    } else if !line.is_empty() && !line.starts_with('#') {
        let signature = Signature::parse(name)
            .ok_or("expected a finding's ID, or a signature such as `crash: cse: …`")?;
        entries.push((id_of(&signature), Entry { signature: Some(signature), reproducer: None }));
    }
    Ok(())
}

impl FromStr for Known {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut entries, mut known) = (Vec::new(), Self::default());
        for (line, number) in text.lines().zip(1..) {
            read_line(line.trim(), &mut entries).map_err(|why| format!("line {number}: {why}"))?;
        }
        entries.into_iter().for_each(|(id, entry)| known.insert(id, entry));
        Ok(known)
    }
}

impl fmt::Display for Known {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "# Known findings, for `mlir-hunt fuzz --known`. Lines with `@` and `|` hold a reproducer, and may be left out."
        )?;
        for (id, entry) in &self.entries {
            writeln!(f, "\n{}", self.name_of(id))?;
            if let Some((recipe, program)) = &entry.reproducer {
                writeln!(f, "  {RECIPE} {}", serde_json::to_string(recipe).map_err(|_| fmt::Error)?)?;
                let lines = program.lines().map(str::trim_end).filter(|line| !line.is_empty());
                lines.into_iter().try_for_each(|line| writeln!(f, "  {PROGRAM} {line}"))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_as_an_editor_saves_it_reads_back_the_same() {
        let text = "# mine\r\nwrong-result: cse [scf.for x]  \r\n\t@ {\"route\":\"cpu\",\"evidence\":\"pass\"}\r\n\
            | module {\r\n|   // # | @\r\n| }\r\n\r\ncrash-cse-0123abcd  # bug 12\r\n";
        let known: Known = text.parse().unwrap();
        let (id, entry) = known.entries().nth(1).unwrap();
        assert!(known.has("crash-cse-0123abcd") && id.starts_with("wrong-result-cse-"));
        let Signature { symptom, keys, .. } = entry.signature.as_ref().unwrap();
        assert_eq!((&**symptom, keys.len()), ("wrong-result: cse", 2));
        assert_eq!(entry.reproducer.as_ref().unwrap().1, "module {\n  // # | @\n}\n");
        assert_eq!(known.to_string().parse::<Known>().unwrap().to_string(), known.to_string());
    }

    #[test]
    fn a_bad_line_is_named() {
        for text in ["# a\nwrong: cse", "crash: cse\n| module", "\n@ {}", "crash: cse\n@ {"] {
            assert!(text.parse::<Known>().unwrap_err().starts_with("line 2: "), "{text}");
        }
    }

    #[test]
    fn the_shipped_lists_can_be_read() {
        for (_, list) in super::super::SHIPPED {
            let known: Known = list.parse().unwrap();
            assert!(known.entries().filter(|(_, entry)| entry.reproducer.is_some()).count() > 100);
        }
    }
}
