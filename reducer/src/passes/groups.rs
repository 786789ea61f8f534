//! Takes a member out of an async group. The group's size must shrink with it, or its await would never end.

use mlir_hunt_ir::{Attribute, Op};

use crate::edit::{Change, Edit};
use crate::survey::Survey;

pub fn shrink_groups(survey: &Survey) -> Vec<Edit> {
    let shrink = |addition: &Op| {
        let creation = survey.definer(*addition.operands.get(1)?)?;
        let size = survey
            .definer(*creation.operands.first()?)?
            .attribute("value")
            .and_then(Attribute::as_integer)?;
        let smaller = u64::try_from(size).ok()?.checked_sub(1)?;
        Some(vec![
            Change::erase(survey.site(addition)),
            Change::SetOperandToConstant(survey.site(creation), 0, smaller),
        ])
    };
    survey.ops().filter(|op| op.name.ends_with(".add_to_group")).filter_map(shrink).collect()
}
