//! What can be taken out of a text. No edit parts a bracket from its partner.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::layout::{Kind, Layout, is_in_word};

/// Statements that are nested deeper than this are listed together, so that depth alone costs no tests.
const DEEPEST_LEVEL: usize = 8;
/// A word or a string of this length is data, or a name that says too much.
const LONG_TOKEN: usize = 40;

pub enum Edit {
    Cut(Range<usize>),
    /// What is before and after something that stays.
    Unwrap(Range<usize>, Range<usize>),
    /// A statement goes, unless one that stays uses what it defines.
    Erase(usize),
    /// A statement goes, and its users get the operand at this token.
    Forward {
        statement: usize,
        operand: usize,
    },
}

#[derive(Clone, Copy)]
pub enum Pass {
    Comments,
    Locations,
    /// Those at this depth.
    Statements(usize),
    FirstOperands,
    LastOperands,
    Regions,
    /// Statements, whatever uses them.
    Definitions,
    Items,
    Contents,
    Lines,
    Groups,
    Brackets,
    /// So many in a row, where a group in brackets counts as one.
    Tokens(usize),
    LongTokens,
}

impl Pass {
    /// These mostly keep the syntax, and take much at a time.
    pub fn coarse() -> Vec<Self> {
        let statements = (0..=DEEPEST_LEVEL).map(Self::Statements);
        let rest = [Self::FirstOperands, Self::LastOperands, Self::Regions, Self::Definitions];
        let inside = [Self::Contents, Self::Items, Self::Lines, Self::Brackets, Self::LongTokens];
        [Self::Comments, Self::Locations].into_iter().chain(statements).chain(rest).chain(inside).collect()
    }

    pub fn fine() -> Vec<Self> {
        [Self::Groups].into_iter().chain((1..=4).rev().map(Self::Tokens)).collect()
    }

    /// Whether its edits overlap, so that several at once are only a longer one.
    pub fn is_sliding(self) -> bool {
        matches!(self, Self::Tokens(2..))
    }

    /// In the order of the text.
    pub fn edits(self, layout: &Layout) -> Vec<Edit> {
        let (tokens, statements) = (0..layout.tokens.len(), layout.statements.iter().enumerate());
        let groups = tokens.clone().filter_map(|open| match layout.kind(open)? {
            Kind::Open(close) => Some((open, close)),
            _ => None,
        });
        let name_before = |open: usize| open.checked_sub(1).filter(|&it| layout.kind(it) == Some(Kind::Word));
        let cut = |tokens| Edit::Cut(layout.span(tokens));
        match self {
            Self::Comments => {
                // A split is a program of its own.
                let is_comment = |&token: &usize| {
                    layout.kind(token) == Some(Kind::Comment)
                        && !layout.spelling(token).starts_with(b"// -----")
                };
                let is_blank = |&token: &usize| {
                    layout.kind(token) == Some(Kind::Newline)
                        && (token == 0 || layout.kind(token - 1) == Some(Kind::Newline))
                };
                let lines = tokens.filter_map(|it| {
                    is_comment(&it).then_some(it..it + 1).or(is_blank(&it).then_some(it..it))
                });
                lines.map(|it| Edit::Cut(layout.lines(it))).collect()
            }
            Self::Locations => groups
                .filter(|&(open, _)| name_before(open).is_some_and(|it| layout.spelling(it) == b"loc"))
                .filter(|&(open, _)| open < 2 || layout.spelling(open - 2) != b"=")
                .map(|(open, _)| cut(open - 1..layout.after(open)))
                .collect(),
            Self::Statements(depth) => statements
                .filter(|(_, it)| it.depth.min(DEEPEST_LEVEL) == depth)
                .map(|(index, _)| Edit::Erase(index))
                .collect(),
            Self::FirstOperands | Self::LastOperands => statements
                .filter_map(|(index, _)| forward(layout, index, matches!(self, Self::LastOperands)))
                .collect(),
            Self::Regions => statements.flat_map(|(index, _)| unwrap_regions(layout, index)).collect(),
            Self::Definitions => statements
                .filter(|(_, it)| it.equals.is_some())
                .map(|(_, it)| Edit::Cut(it.bytes.clone()))
                .collect(),
            Self::Items => groups.flat_map(|(open, close)| items(layout, open + 1..close)).collect(),
            Self::Contents => groups
                .filter(|&(open, close)| close > open + 1 && !layout.holds_statements(open))
                .map(|(open, close)| Edit::Cut(layout.tokens[open].bytes.end..layout.start_of(close)))
                .collect(),
            Self::Lines => tokens
                .filter(|&it| it == 0 || layout.kind(it - 1) == Some(Kind::Newline))
                .filter_map(|first| Some(first..siblings(layout, first).last().map(|it| layout.after(it))?))
                .map(|line| Edit::Cut(layout.lines(line)))
                .collect(),
            Self::Groups => {
                groups.map(|(open, _)| cut(name_before(open).unwrap_or(open)..layout.after(open))).collect()
            }
            Self::Brackets => groups
                .filter(|&(open, _)| !layout.holds_statements(open))
                .map(|(open, close)| {
                    let is_attached = |&name: &usize| layout.tokens[name].bytes.end == layout.start_of(open);
                    let first = name_before(open).filter(is_attached).unwrap_or(open);
                    let closing = layout.tokens.get(close).map_or(0..0, |it| it.bytes.clone());
                    Edit::Unwrap(layout.start_of(first)..layout.tokens[open].bytes.end, closing)
                })
                .chain(tokens.clone().filter_map(|close| match layout.kind(close)? {
                    Kind::Close(open) if name_before(open).is_some() => Some(Edit::Unwrap(
                        layout.tokens[open].bytes.clone(),
                        layout.tokens[close].bytes.clone(),
                    )),
                    _ => None,
                }))
                .collect(),
            Self::Tokens(count) => tokens
                .filter_map(|first| Some(cut(first..layout.after(siblings(layout, first).nth(count - 1)?))))
                .collect(),
            Self::LongTokens => (layout.tokens.iter())
                .filter(|it| it.bytes.len() >= LONG_TOKEN && matches!(it.kind, Kind::Word | Kind::String))
                .flat_map(|it| {
                    // Each is even, for the sake of hexadecimal data. The quotes and a `0x` stay.
                    let (start, end) = (it.bytes.start + 3, it.bytes.end - 1);
                    let [half, quarter] = [2, 4].map(|part| ((end - start) / part) & !1);
                    [start..start + half, start + quarter..start + quarter + half, end - half..end]
                })
                .filter(|it| [it.start, it.end].iter().all(|&at| layout.text[at].is_ascii()))
                .map(Edit::Cut)
                .collect(),
        }
    }
}

/// From `first` to the end of its line or its bracket, without what is nested.
fn siblings<'l>(layout: &'l Layout, first: usize) -> impl Iterator<Item = usize> + 'l {
    let is_sibling =
        |token: &usize| !matches!(layout.kind(*token), None | Some(Kind::Newline | Kind::Close(_)));
    std::iter::successors(Some(first).filter(is_sibling), move |&it| {
        Some(layout.after(it)).filter(is_sibling)
    })
}

fn outermost<'l>(layout: &'l Layout, tokens: Range<usize>) -> impl Iterator<Item = usize> + 'l {
    let is_inside = move |token: &usize| *token < tokens.end;
    std::iter::successors(Some(tokens.start).filter(is_inside), move |&it| {
        Some(layout.after(it)).filter(is_inside)
    })
}

/// For a statement with one result. What is in its regions is no operand.
fn forward(layout: &Layout, index: usize, takes_last: bool) -> Option<Edit> {
    let statement = &layout.statements[index];
    let equals = statement.equals.filter(|&it| it == statement.tokens.start + 1)?;
    let mut operands = (equals..statement.tokens.end)
        .take_while(|&it| !layout.holds_statements(it))
        .filter(|&it| layout.spelling(it).starts_with(b"%") && !layout.spelling(it + 1).starts_with(b"#"));
    let first = operands.next()?;
    Some(Edit::Forward { statement: index, operand: if takes_last { operands.last()? } else { first } })
}

/// The statements of one of its regions take its place, without the terminator.
fn unwrap_regions(layout: &Layout, index: usize) -> Vec<Edit> {
    let (statement, mut edits) = (&layout.statements[index], Vec::new());
    let mut token = statement.tokens.start;
    while token < statement.tokens.end {
        if let Kind::Open(close) = layout.tokens[token].kind
            && layout.holds_statements(token)
        {
            let line_ends =
                outermost(layout, token + 1..close).filter(|&it| layout.kind(it) == Some(Kind::Newline));
            let ends: Vec<usize> = line_ends.map(|it| layout.tokens[it].bytes.end).collect();
            if let [first, ..] = ends[..] {
                let is_terminator = |line: &[u8]| {
                    let name =
                        line.trim_ascii_start().split(|it| b" (\n".contains(it)).next().unwrap_or_default();
                    let name = name.strip_suffix(b"\"").unwrap_or(name);
                    ["return", "yield", "terminator"].iter().any(|it| name.ends_with(it.as_bytes()))
                };
                let last = match ends[..] {
                    _ if close == layout.tokens.len() => layout.text.len(),
                    [.., start, end] if is_terminator(&layout.text[start..end]) => start,
                    _ if layout.kind(close - 1) == Some(Kind::Newline) => layout.tokens[close - 1].bytes.end,
                    _ => layout.start_of(close),
                };
                edits.push(Edit::Unwrap(statement.bytes.start..first, last..statement.bytes.end));
            }
            token = close;
        }
        token += 1;
    }
    edits
}

/// Of a list with commas. Each goes with the comma before it, and the first with the one after it.
fn items(layout: &Layout, list: Range<usize>) -> Vec<Edit> {
    let is_region = layout.holds_statements(list.start - 1);
    let separates = |&it: &usize| {
        layout.spelling(it) == b"," && (!is_region || layout.kind(it + 1) == Some(Kind::Newline))
    };
    let commas: Vec<usize> = outermost(layout, list.clone()).filter(separates).collect();
    let first = commas.first().map(|&comma| list.start..comma + 1);
    let others =
        commas.iter().zip(commas.iter().skip(1).chain([&list.end])).map(|(&comma, &next)| comma..next);
    first
        .into_iter()
        .chain(others)
        .map(|it| Edit::Cut(layout.start_of(it.start)..layout.start_of(it.end)))
        .collect()
}

/// `edits` are in the order of the text, and may overlap.
pub fn apply(layout: &Layout, edits: &[Edit]) -> Vec<u8> {
    // What goes, and what other part of the text takes its place.
    let mut splices: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    let mut forwarded = FxHashMap::<usize, usize>::default();
    for edit in edits {
        match edit {
            Edit::Cut(bytes) => splices.push((bytes.clone(), 0..0)),
            Edit::Unwrap(before, after) => splices.extend([before, after].map(|it| (it.clone(), 0..0))),
            &Edit::Forward { statement, operand } => {
                let further = layout
                    .uses_in(&(operand..operand + 1))
                    .first()
                    .and_then(|it| forwarded.get(&it.definition));
                forwarded.insert(statement, further.copied().unwrap_or(operand));
                splices.push((layout.statements[statement].bytes.clone(), 0..0));
            }
            Edit::Erase(_) => {}
        }
    }
    let renamed = layout.uses.iter().filter_map(|it| Some((it.token, *forwarded.get(&it.definition)?)));
    splices.extend(
        renamed.map(|(old, new)| (layout.tokens[old].bytes.clone(), layout.tokens[new].bytes.clone())),
    );
    splices.extend(unused(layout, edits).into_iter().map(|it| (it, 0..0)));
    splices.sort_unstable_by_key(|(bytes, _)| (bytes.start, std::cmp::Reverse(bytes.end)));

    let (mut text, mut done) = (Vec::with_capacity(layout.text.len()), 0);
    let mut append = |piece: Range<usize>| {
        // Two words must not become one, though the halves of a word may.
        let begins_token = || layout.tokens.binary_search_by_key(&piece.start, |it| it.bytes.start).is_ok();
        let piece = &layout.text[piece.clone()];
        if text.last().is_some_and(|&it| is_in_word(it))
            && piece.first().is_some_and(|&it| is_in_word(it) && it != b'#')
            && begins_token()
        {
            text.push(b' ');
        }
        text.extend_from_slice(piece);
    };
    for (bytes, replacement) in splices {
        if bytes.start >= done {
            append(done..bytes.start);
            append(replacement);
        }
        done = done.max(bytes.end);
    }
    append(done..layout.text.len());
    text
}

/// The statements to erase of which nothing that stays has need. Users come last, so one sweep finds whole chains.
fn unused(layout: &Layout, edits: &[Edit]) -> Vec<Range<usize>> {
    let mut users = vec![0usize; layout.statements.len()];
    layout.uses.iter().for_each(|it| users[it.definition] += 1);
    let (mut erased, mut erased_from) = (Vec::new(), usize::MAX);
    for edit in edits.iter().rev() {
        if let &Edit::Erase(index) = edit
            && users[index] == 0
        {
            // What is erased already may be nested in this one, and must not count twice.
            let statement = &layout.statements[index];
            let own = statement.tokens.start..statement.tokens.end.min(erased_from);
            layout.uses_in(&own).iter().for_each(|it| users[it.definition] -= 1);
            erased.push(statement.bytes.clone());
            erased_from = own.start;
        }
    }
    erased
}

/// With at most two blanks for each region around a line. `None` if that changes nothing.
pub fn indented(layout: &Layout) -> Option<Vec<u8>> {
    let (mut text, mut done, mut open_lines) = (Vec::new(), 0, Vec::<usize>::new());
    for (index, token) in layout.tokens.iter().enumerate() {
        open_lines.pop_if(|close| *close < index);
        if index == 0 || layout.kind(index - 1) == Some(Kind::Newline) {
            let line_start = index.checked_sub(1).map_or(0, |it| layout.tokens[it].bytes.end);
            let is_outdented = open_lines.last() == Some(&index) || layout.spelling(index).starts_with(b"^");
            let blanks = 2 * open_lines.len().saturating_sub(is_outdented.into());
            text.extend_from_slice(&layout.text[done..line_start]);
            text.resize(text.len() + blanks.min(token.bytes.start - line_start), b' ');
            done = token.bytes.start;
        }
        if let Kind::Open(close) = token.kind
            && layout.holds_statements(index)
        {
            open_lines.push(close);
        }
    }
    text.extend_from_slice(&layout.text[done..]);
    (text != layout.text).then_some(text)
}
