//! An enum attribute is spelt `#gpu<dim x>` or `#gpu.dim<x>`, and dialects change from the one to the other.

use std::sync::Arc;

use mlir_hunt_ir::{Attribute, Module, Op};
use rustc_hash::FxHashMap;

use crate::protocol::Failure;

/// What one compiler does with the attributes of another. It is asked about each kind of attribute once.
#[derive(Default)]
pub struct AttributeConversion {
    /// By the start of the attribute's text, up to its value.
    needs_the_other: FxHashMap<Arc<str>, bool>,
}

/// Where the value begins, and the other syntax of an attribute that may be an enum.
fn other_syntax(text: &str) -> Option<(usize, impl Fn() -> String)> {
    let (name, inside) = text.strip_suffix('>')?.split_once('<')?;
    let (dialect, kind, value, is_dotted) = match name.split_once('.') {
        Some((dialect, kind)) => (dialect, kind, inside, true),
        None => inside.split_once(' ').map(|(kind, value)| (name, kind, value, false))?,
    };
    let is_keywords = value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_, |".contains(&byte));
    let spell = move || {
        if is_dotted { format!("{dialect}<{kind} {value}>") } else { format!("{dialect}.{kind}<{value}>") }
    };
    (dialect.starts_with('#') && is_keywords).then_some((text.len() - value.len() - 1, spell))
}

fn visit<'a>(attribute: &'a Attribute, visitor: &mut impl FnMut(&'a Attribute)) {
    match attribute {
        Attribute::Array(items) => items.iter().for_each(|item| visit(item, visitor)),
        _ => visitor(attribute),
    }
}

impl AttributeConversion {
    /// Asks about the kinds that are new, and returns whether any of those needs its other syntax.
    /// `reads` says whether the compiler takes a module.
    pub fn probe(
        &mut self,
        module: &Module,
        mut reads: impl FnMut(&str) -> Result<bool, Failure>,
    ) -> Result<bool, Failure> {
        let mut attributes = Vec::new();
        module
            .ops()
            .flat_map(Op::all_attributes)
            .for_each(|(_, it)| visit(it, &mut |it| attributes.push(it)));
        let mut is_news = false;
        for attribute in attributes {
            if let Attribute::Opaque(text) = attribute
                && let Some((start, other)) = other_syntax(text)
                && !self.needs_the_other.contains_key(&text[..start])
            {
                // Some tools load most dialects only along with `func`.
                let mut reads = |text: &str| {
                    reads(&format!("func.func private @f() attributes {{probe.value = {text}}}"))
                };
                let needs_the_other = !reads(text)? && reads(&other())?;
                self.needs_the_other.insert(text[..start].into(), needs_the_other);
                is_news |= needs_the_other;
            }
        }
        Ok(is_news)
    }

    pub fn change_anything(&self) -> bool {
        self.needs_the_other.values().any(|&needs| needs)
    }

    pub fn apply(&self, module: &mut Module) {
        if self.change_anything() {
            module.root.walk_mut(&mut |op| {
                op.properties.values_mut().chain(op.attributes.values_mut()).for_each(|it| self.convert(it))
            });
        }
    }

    fn convert(&self, attribute: &mut Attribute) {
        let converted = match attribute {
            Attribute::Array(items) => return items.iter_mut().for_each(|item| self.convert(item)),
            Attribute::Opaque(text) => other_syntax(text)
                .filter(|(start, _)| self.needs_the_other.get(&text[..*start]) == Some(&true))
                .map(|(_, other)| other()),
            _ => None,
        };
        converted.into_iter().for_each(|text| *attribute = Attribute::opaque(&text));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_kind_that_is_refused_is_converted_and_each_is_asked_about_once() {
        let text =
            r#""x.op"() <{a = #gpu<dim x>, b = [#gpu<dim y>], c = #gpu.dims<z>, d = #x<y = 1>}> : () -> ()"#;
        let (mut module, mut attributes, mut asked) =
            (text.parse::<Module>().unwrap(), AttributeConversion::default(), 0);
        let reads = |text: &str| {
            asked += 1;
            Ok(!text.contains("<dim "))
        };
        assert_eq!(attributes.probe(&module, reads), Ok(true));
        attributes.apply(&mut module);
        let expected = "{a = #gpu.dim<x>, b = [#gpu.dim<y>], c = #gpu.dims<z>, d = #x<y = 1>}";
        assert_eq!((module.body()[0].properties.to_string().as_str(), asked), (expected, 3));
    }
}
