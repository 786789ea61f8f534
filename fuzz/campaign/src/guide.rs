//! Keeps the inputs that reached new code of MLIR's or that the user's pass changed, and makes new ones from them.

use mlir_hunt_generator::{bytes_for_seed, first_genes, mutate_genes};

use crate::draw::LARGEST_SIZE;

/// Mutants stay near what is known, and fresh inputs find what is not.
const MUTANTS_IN_EIGHT: u64 = 4;
/// New programs of the same kind as one that the user's pass changed.
const SIBLINGS_IN_EIGHT: u64 = 3;
const GENES_BEFORE_STATEMENTS: usize = 3;

#[derive(Default)]
pub struct Guide {
    inputs: Vec<Vec<u8>>,
    /// Whether they are kept because the user's pass changed them.
    follows_a_pass: bool,
}

impl Guide {
    pub fn keep(&mut self, input: Vec<u8>) {
        self.inputs.push(input);
    }

    /// There is no end of these, so the oldest make room.
    pub fn keep_changed(&mut self, input: Vec<u8>) {
        const MOST: usize = 4096;
        if self.inputs.len() >= MOST {
            self.inputs.drain(..MOST / 2);
        }
        self.follows_a_pass = true;
        self.keep(input);
    }

    pub fn next_input(&self, seed: u64) -> Vec<u8> {
        let [luck, first, second, other] = [0, 8, 26, 44].map(|shift| (seed >> shift) as usize);
        let (count, luck) = (self.inputs.len(), luck as u64 % 8);
        let fresh = || bytes_for_seed(seed, LARGEST_SIZE);
        if count > 0 && luck < MUTANTS_IN_EIGHT {
            // What was found late is rarer. The first gene picks the route, on which all the rest depends.
            let parent = &self.inputs[(first % count).max(second % count)];
            mutate_genes(parent, &self.inputs[other % count], 1, seed)
        } else if self.follows_a_pass && luck < MUTANTS_IN_EIGHT + SIBLINGS_IN_EIGHT {
            // The first genes pick the route and the features that the pass took to.
            [first_genes(&self.inputs[first % count], GENES_BEFORE_STATEMENTS), &fresh()].concat()
        } else {
            fresh()
        }
    }
}
