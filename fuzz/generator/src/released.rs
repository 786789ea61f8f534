//! The order of dialects, features and productions that `released.txt` pins, so that stored seeds keep their programs.
//!
//! A dialect or a production that is not listed follows those that are, in the order of registration. A feature that is
//! not listed is drawn by a hash of its name. So nothing new changes a program in which its features are not allowed.

const TEXT: &str = include_str!("released.txt");

fn section(heading: &str) -> impl Iterator<Item = &'static str> {
    TEXT.lines().skip_while(move |line| *line != heading).skip(1).take_while(|line| !line.is_empty())
}

/// Each line under `heading` takes the first remaining item of its name. The rest follow.
pub fn sorted<T>(heading: &str, mut items: Vec<T>, name: impl Fn(&T) -> &str) -> Vec<T> {
    let take = |line| Some(items.remove(items.iter().position(|item| name(item) == line)?));
    let mut listed: Vec<T> = section(heading).filter_map(take).collect();
    listed.append(&mut items);
    listed
}

/// Which part of a gene draws the feature of this name.
pub const fn feature_position(name: &str) -> u64 {
    let (mut rest, mut position) = (TEXT.as_bytes(), None);
    while !rest.is_empty() {
        let line = next_line(&mut rest);
        position = match position {
            None if line.eq_ignore_ascii_case(b"[features]") => Some(0),
            None => None,
            Some(_) if line.is_empty() => break,
            Some(position) if line.eq_ignore_ascii_case(name.as_bytes()) => return position,
            Some(position) => Some(position + 1),
        };
    }
    fnv1a(name.as_bytes()) | 1 << 63
}

const fn next_line<'t>(rest: &mut &'t [u8]) -> &'t [u8] {
    let mut length = 0;
    while rest[length] != b'\n' {
        length += 1;
    }
    let line = rest.split_at(length).0;
    *rest = rest.split_at(length + 1).1;
    line.trim_ascii_end()
}

const fn fnv1a(mut bytes: &[u8]) -> u64 {
    let mut hash = 0xCBF2_9CE4_8422_2325_u64;
    while let [byte, rest @ ..] = bytes {
        (hash, bytes) = ((hash ^ *byte as u64).wrapping_mul(0x100_0000_01B3), rest);
    }
    hash
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_not_listed_follows_in_the_order_of_registration() {
        let names = vec!["tensor", "acc", "complex", "gpu"];
        assert_eq!(sorted("[dialects]", names, |name| name), ["gpu", "acc", "tensor", "complex"]);
    }

    #[test]
    fn the_listed_features_exist_and_a_new_one_takes_no_other_position() {
        for (name, position) in section("[features]").zip(0..) {
            assert!(crate::Feature::all().any(|feature| feature.name() == name), "{name}");
            assert_eq!(feature_position(name), position);
        }
        let [one, other] = ["new-one", "new-other"].map(feature_position);
        assert!(one != other && one.min(other) >= section("[features]").count() as u64);
    }
}
