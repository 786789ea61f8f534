//! What lies deep in attributes and types: references to symbols, and the text of a dialect's own.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::parse::{Mention, mentions};
use crate::{Attribute, Module, Shaped, Type};

/// The root symbol, then the nested ones.
pub type SymbolPath = Vec<Arc<str>>;

#[derive(Clone, Copy)]
pub enum Leaf<'a> {
    Symbol(&'a [Arc<str>]),
    /// Of an opaque attribute or type.
    Text(&'a str),
}

/// Gives the new text of an opaque attribute or type, or `None` if that stays.
pub type TextRewrite<'a> = &'a dyn Fn(&str) -> Option<String>;

impl Attribute {
    pub fn visit_leaves<'a>(&'a self, visit: &mut impl FnMut(Leaf<'a>)) {
        match self {
            Self::Symbol(path) => visit(Leaf::Symbol(path)),
            Self::Opaque(text) => visit(Leaf::Text(text)),
            Self::Type(ty) | Self::Dense(_, ty) => ty.visit_leaves(visit),
            Self::Array(items) => items.iter().for_each(|item| item.visit_leaves(visit)),
            Self::Dictionary(entries) => entries.iter().for_each(|(_, entry)| entry.visit_leaves(visit)),
            _ => {}
        }
    }

    pub fn rewrite_text(&mut self, rewrite: TextRewrite) {
        match self {
            Self::Opaque(text) => rewrite_in_place(text, rewrite),
            Self::Type(ty) | Self::Dense(_, ty) => ty.rewrite_text(rewrite),
            Self::Array(items) => items.iter_mut().for_each(|item| item.rewrite_text(rewrite)),
            Self::Dictionary(entries) => entries.values_mut().for_each(|entry| entry.rewrite_text(rewrite)),
            _ => {}
        }
    }
}

impl Type {
    pub fn visit_leaves<'a>(&'a self, visit: &mut impl FnMut(Leaf<'a>)) {
        match self {
            Self::Opaque(text) => visit(Leaf::Text(text)),
            Self::Vector(shaped) | Self::Tensor(shaped) | Self::MemRef(shaped) => {
                shaped.element.visit_leaves(visit);
                shaped.parameters.iter().for_each(|parameter| parameter.visit_leaves(visit));
            }
            Self::Function(it) => it.inputs.iter().chain(&it.results).for_each(|ty| ty.visit_leaves(visit)),
            _ => {}
        }
    }

    pub fn rewrite_text(&mut self, rewrite: TextRewrite) {
        match self {
            Self::Opaque(text) => rewrite_in_place(text, rewrite),
            Self::Vector(shaped) | Self::Tensor(shaped) | Self::MemRef(shaped) => {
                let Shaped { element, parameters, .. } = Arc::make_mut(shaped);
                element.rewrite_text(rewrite);
                parameters.iter_mut().for_each(|parameter| parameter.rewrite_text(rewrite));
            }
            Self::Function(signature) => {
                let it = Arc::make_mut(signature);
                it.inputs.iter_mut().chain(&mut it.results).for_each(|ty| ty.rewrite_text(rewrite));
            }
            _ => {}
        }
    }
}

fn rewrite_in_place(text: &mut Arc<str>, rewrite: TextRewrite) {
    if let Some(new) = rewrite(text) {
        *text = new.into();
    }
}

impl Module {
    /// In all types, attributes and definitions of aliases.
    pub fn rewrite_text(&mut self, rewrite: TextRewrite) {
        self.types.iter_mut().for_each(|ty| ty.rewrite_text(rewrite));
        self.aliases.iter_mut().for_each(|(_, definition)| rewrite_in_place(definition, rewrite));
        self.root.walk_mut(&mut |op| {
            op.properties
                .values_mut()
                .chain(op.attributes.values_mut())
                .for_each(|it| it.rewrite_text(rewrite))
        });
    }
}

/// Finds the references to symbols in leaves, also behind the aliases of one module.
pub struct SymbolFinder {
    /// Only those that have any.
    in_aliases: FxHashMap<Arc<str>, Vec<SymbolPath>>,
}

impl SymbolFinder {
    pub fn new(module: &Module) -> Self {
        let mut finder = Self { in_aliases: FxHashMap::default() };
        // An alias names only earlier ones.
        for (name, definition) in &module.aliases {
            let mut paths = Vec::new();
            finder.find(Leaf::Text(definition), &mut paths);
            if !paths.is_empty() {
                finder.in_aliases.insert(name.clone(), paths.into_iter().unique().collect());
            }
        }
        finder
    }

    pub fn find(&self, leaf: Leaf, found: &mut Vec<SymbolPath>) {
        match leaf {
            Leaf::Symbol(path) => found.push(path.to_vec()),
            Leaf::Text(text) if text.contains('@') || !self.in_aliases.is_empty() => {
                for mention in mentions(text) {
                    match mention {
                        Mention::Symbol(path) => found.push(path),
                        Mention::Alias(name) => {
                            found.extend(self.in_aliases.get(name).into_iter().flatten().cloned())
                        }
                        Mention::Name(_) => {}
                    }
                }
            }
            Leaf::Text(_) => {}
        }
    }
}
