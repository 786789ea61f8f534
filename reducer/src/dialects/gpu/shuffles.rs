//! Gives all shuffles one mode. A fault that any shuffle shows is then one finding, and not one for each mode.

use mlir_hunt_ir::Op;
use mlir_hunt_ops::gpu::{Shuffle, ShuffleMode};

use crate::analysis::Analysis;
use crate::edit::{Change, Edit};

const PLAIN: ShuffleMode = ShuffleMode::Xor;

pub fn is_special(shuffle: Shuffle) -> bool {
    shuffle.mode().is_some_and(|mode| mode != PLAIN)
}

pub fn simplify_shuffles(analysis: &Analysis) -> Vec<Edit> {
    let make_plain = |op: &mut Op| _ = Shuffle::edit(op).map(|shuffle| shuffle.mode(PLAIN));
    let special = analysis.views().filter(|&shuffle| is_special(shuffle));
    special.map(|shuffle| vec![Change::update(analysis.site(&shuffle), make_plain)]).collect()
}
