//! How bytes become decisions, so that a small change to the bytes is a small change to the program.
//!
//! Any byte from [`END`] up ends a gene, so bytes that come or go shift nothing outside their own gene. One gene makes one
//! statement of `@main`. Its first bytes seed that statement, and each later byte salts a share of those nested in it.

use arbitrary::Unstructured;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

const END: u8 = 0xF0;
const SEED_BYTES: usize = 3;
const SALT_BYTES: u64 = 12;

/// A source of decisions.
#[derive(Clone)]
pub struct Gene<'a> {
    salts: &'a [u8],
    random: SplitMix64,
}

fn mix(a: u64, b: u64) -> u64 {
    SplitMix64::seed_from_u64(SplitMix64::seed_from_u64(a).next_u64() ^ b).next_u64()
}

impl<'a> Gene<'a> {
    /// The next of `input`. When that has run out, it is always the same.
    pub fn take(input: &mut Unstructured<'a>) -> Self {
        let rest = input.peek_bytes(input.len()).unwrap_or_default();
        let length = rest.iter().position(|&byte| byte >= END).map_or(rest.len(), |end| end + 1);
        let bytes = input.bytes(length).unwrap_or_default();
        let (seed, salts) = bytes.split_at(SEED_BYTES.min(length));
        Self {
            salts,
            random: SplitMix64::seed_from_u64(seed.iter().fold(0, |sum, &byte| mix(sum, byte.into()))),
        }
    }

    pub fn bits(&mut self) -> u64 {
        self.random.next_u64()
    }

    /// `None` if no choice has any weight.
    pub fn weighted<'c, T>(&mut self, choices: &'c [T], weight: impl Fn(&T) -> usize) -> Option<&'c T> {
        let ticket = self.below(choices.iter().map(&weight).sum());
        let mut passed = 0;
        choices.iter().find(|choice| {
            passed += weight(choice);
            ticket < passed
        })
    }

    /// By scaling, so that a slightly different bound gives nearly the same answer.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> u64::BITS) as usize
    }

    /// Endless sources for the parts of something. What one of them decides does not affect the others, nor this one.
    pub fn parts(&mut self) -> impl Iterator<Item = Self> + use<'a> {
        (0..).map(self.parts_by_position())
    }

    pub(crate) fn parts_by_position(&mut self) -> impl Fn(u64) -> Self + use<'a> {
        let (base, salts) = (self.bits(), self.salts);
        move |position| {
            let seed = mix(base, position);
            let salt = salts.get((seed % SALT_BYTES) as usize).copied().unwrap_or_default();
            Self { salts, random: SplitMix64::seed_from_u64(mix(seed, salt.into())) }
        }
    }

    /// Bytes for a consumer of its own.
    pub fn unfold(mut self, length: usize) -> Vec<u8> {
        self.parts().flat_map(|mut part| part.bits().to_le_bytes()).take(length).collect()
    }
}

/// So many whole genes.
pub fn genes_for_seed(seed: u64, count: usize) -> Vec<u8> {
    let mut random = SplitMix64::seed_from_u64(seed);
    let mut gene = move || {
        let bytes =
            [(); SEED_BYTES + SALT_BYTES as usize].map(|()| (random.next_u32() % u32::from(END)) as u8);
        bytes.into_iter().chain([END])
    };
    (0..count).flat_map(|_| gene()).collect()
}

pub fn first_genes(input: &[u8], count: usize) -> &[u8] {
    &input[..input.split_inclusive(|&byte| byte >= END).take(count).map(<[u8]>::len).sum()]
}

/// Changes a few genes of `input`, but for its first `fixed`. Some of what comes in is from `other`.
pub fn mutate_genes(input: &[u8], other: &[u8], fixed: usize, seed: u64) -> Vec<u8> {
    let split =
        |bytes: &[u8]| bytes.split_inclusive(|&byte| byte >= END).map(<[u8]>::to_vec).collect::<Vec<_>>();
    let (mut genes, others) = (split(input), split(other));
    let mut luck = Gene { salts: &[], random: SplitMix64::seed_from_u64(seed) };
    for _ in 0..1 << luck.below(3) {
        let fresh = genes_for_seed(luck.bits(), 1);
        let place = fixed + luck.below(genes.len().saturating_sub(fixed));
        match luck.below(8) {
            _ if place >= genes.len() => genes.push(fresh),
            0..3 => {
                let byte = luck.below(genes[place].len() - 1);
                genes[place][byte] = fresh[0];
            }
            3 => genes[place] = fresh,
            4 => genes.insert(place, fresh),
            5 => _ = genes.remove(place),
            6 => genes.insert(place, genes[luck.below(genes.len())].clone()),
            _ => genes.insert(place, others.get(luck.below(others.len())).cloned().unwrap_or(fresh)),
        }
    }
    genes.concat()
}
