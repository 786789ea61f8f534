//! Reduces a file of which no IR can be made, along its brackets and lines.
//!
//! A pass lists edits, and they are tried in chunks that halve. While the text is large, each pass gets only a few
//! chunks before the next has its turn, so that what needs no test of its own gets none. Making a candidate takes about
//! as long as reading it.

mod edits;
mod layout;
#[cfg(test)]
mod tests;

use std::hash::{BuildHasher, RandomState};

use rustc_hash::FxHashSet;

use self::edits::{Edit, Pass};
use self::layout::Layout;
use crate::Error;

const FEW_CHUNKS: usize = 4;

pub trait Predicate {
    /// How many candidates it can judge at once.
    fn width(&self) -> usize;

    /// The position of the first candidate that is interesting. That one is the best from now on.
    fn first_interesting(&mut self, candidates: &[Vec<u8>], best: &[u8]) -> Result<Option<usize>, Error>;

    fn is_exhausted(&self) -> bool;
}

struct Search<'p, P> {
    predicate: &'p mut P,
    /// The hashes of the texts that are not interesting.
    refused: FxHashSet<u64>,
    hasher: RandomState,
}

/// `text` is interesting, and so is the result. An empty one is not.
pub fn reduce(mut text: Vec<u8>, predicate: &mut impl Predicate) -> Result<Vec<u8>, Error> {
    let hasher = RandomState::new();
    let refused = FxHashSet::from_iter([hasher.hash_one(Vec::<u8>::new())]);
    let mut search = Search { predicate, refused, hasher };
    loop {
        search.run_to_fixed_point(&mut text, &Pass::coarse())?;
        let before = text.len();
        search.run_to_fixed_point(&mut text, &Pass::fine())?;
        if text.len() == before {
            break;
        }
    }
    let tidy = edits::indented(&Layout::of(&text)).filter(|_| !predicate.is_exhausted());
    let mut tidy = Vec::from_iter(tidy);
    Ok(predicate.first_interesting(&tidy, &text)?.map_or(text, |first| tidy.swap_remove(first)))
}

impl<P: Predicate> Search<'_, P> {
    fn run_to_fixed_point(&mut self, text: &mut Vec<u8>, passes: &[Pass]) -> Result<(), Error> {
        let mut most_chunks = FEW_CHUNKS;
        while !self.predicate.is_exhausted() {
            let (before, mut is_thorough) = (text.len(), true);
            for &pass in passes {
                is_thorough &= self.run(text, pass, most_chunks)?;
            }
            if is_thorough && text.len() == before {
                break;
            } else if text.len() > before / 4 * 3 {
                most_chunks = most_chunks.saturating_mul(4);
            }
        }
        Ok(())
    }

    /// Returns whether each edit was tried by itself.
    fn run(&mut self, text: &mut Vec<u8>, pass: Pass, most_chunks: usize) -> Result<bool, Error> {
        // Users come after what they use, so the search goes backwards. So many edits at the end have been tried.
        let (mut chunk, mut tried) = (if pass.is_sliding() { 1 } else { usize::MAX }, 0);
        'shrunk: while !self.predicate.is_exhausted() {
            let layout = Layout::of(text);
            let edits = pass.edits(&layout);
            chunk = chunk.min(edits.len());
            while chunk > 0 {
                if edits.len() / chunk > most_chunks {
                    return Ok(false);
                }
                let untried = &edits[..edits.len().saturating_sub(tried)];
                if let Some((chunks_before, smaller)) = self.take_first(&layout, untried, chunk)? {
                    (*text, tried) = (smaller, tried + chunks_before * chunk);
                    continue 'shrunk;
                }
                (chunk, tried) = (if chunk > 5 { chunk / 2 } else { usize::from(chunk > 1) }, 0);
            }
            break;
        }
        Ok(true)
    }

    /// The first smaller text that is interesting, with how many chunks came before its own.
    fn take_first(
        &mut self,
        layout: &Layout,
        edits: &[Edit],
        chunk: usize,
    ) -> Result<Option<(usize, Vec<u8>)>, Error> {
        let mut chunks = edits.rchunks(chunk).enumerate().peekable();
        while chunks.peek().is_some() && !self.predicate.is_exhausted() {
            let (mut labels, mut candidates) = (Vec::<(usize, u64)>::new(), Vec::new());
            while candidates.len() < self.predicate.width()
                && !self.predicate.is_exhausted()
                && let Some((position, edits)) = chunks.next()
            {
                let candidate = edits::apply(layout, edits);
                let hash = self.hasher.hash_one(&candidate);
                let is_new = !self.refused.contains(&hash) && labels.iter().all(|&(_, other)| other != hash);
                if candidate.len() < layout.text.len() && is_new {
                    labels.push((position, hash));
                    candidates.push(candidate);
                }
            }
            let first = self.predicate.first_interesting(&candidates, layout.text)?;
            self.refused.extend(labels[..first.unwrap_or(labels.len())].iter().map(|&(_, hash)| hash));
            if let Some(first) = first {
                return Ok(Some((labels[first].0, candidates.swap_remove(first))));
            }
        }
        Ok(None)
    }
}
