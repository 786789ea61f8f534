//! References to symbols, and what they refer to.
//!
//! Any op with symbols in it is taken for a table. A name is looked up from the op that uses it outwards: among a
//! table's symbols, and then in the modules directly in it, where an executable keeps the functions that it exports.
//! Each beginning of a nested reference counts as one of its own, so `@a::@b` needs `@a` though `@b` is missing.

use std::sync::Arc;

use mlir_hunt_ir::{Module, Op, SymbolFinder, SymbolPath};
use mlir_hunt_ops::{OpExt, Trait};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Reference<'m> {
    pub user: &'m Op,
    /// `None` for one in the type of a result or block argument.
    pub attribute: Option<&'m str>,
    pub path: SymbolPath,
    pub target: Option<&'m Op>,
    /// The name of the innermost table around the user that has one.
    table: Option<&'m str>,
    place: Place,
}

/// Where the first name of a reference was found.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Place {
    /// Outside a declared table that holds the user.
    is_remote: bool,
    /// In a module that does not hold the user.
    is_nested: bool,
}

/// `root` may have been taken out of `module`.
pub fn references<'m>(root: &'m Op, module: &Module) -> Vec<Reference<'m>> {
    let (finder, tables) = (SymbolFinder::new(module), FxHashMap::default());
    let mut resolver = Resolver { module, finder, tables, around: Vec::new(), found: Vec::new() };
    resolver.visit(root);
    resolver.found
}

/// By the address of an op, those that it refers to.
pub type Targets<'m> = FxHashMap<*const Op, Vec<&'m Op>>;

pub fn targets(module: &Module) -> Targets<'_> {
    let mut targets = Targets::default();
    for reference in references(&module.root, module) {
        targets.entry(reference.user).or_default().extend(reference.target);
    }
    targets
}

/// The names that any reference has in it.
pub fn referenced_names(root: &Op, module: &Module) -> FxHashSet<Arc<str>> {
    let (finder, mut paths) = (SymbolFinder::new(module), Vec::new());
    let attributes = root.walk().flat_map(Op::all_attributes);
    attributes.for_each(|(_, it)| it.visit_leaves(&mut |leaf| finder.find(leaf, &mut paths)));
    paths.into_iter().flatten().collect()
}

#[derive(Default)]
struct Table<'m> {
    symbols: FxHashMap<&'m str, &'m Op>,
    in_modules: FxHashMap<&'m str, &'m Op>,
}

fn children(op: &Op) -> impl Iterator<Item = &Op> {
    op.blocks().flat_map(|block| &block.ops)
}

fn symbols(op: &Op) -> impl Iterator<Item = (&str, &Op)> {
    children(op).filter_map(|child| Some((child.symbol_name()?, child)))
}

struct Resolver<'a, 'm> {
    module: &'a Module,
    finder: SymbolFinder,
    tables: FxHashMap<*const Op, Table<'m>>,
    /// The op in hand comes last.
    around: Vec<&'m Op>,
    found: Vec<Reference<'m>>,
}

impl<'m> Resolver<'_, 'm> {
    fn visit(&mut self, op: &'m Op) {
        self.around.push(op);
        let mut paths = Vec::new();
        for (name, attribute) in op.all_attributes() {
            attribute.visit_leaves(&mut |leaf| self.finder.find(leaf, &mut paths));
            paths.drain(..).for_each(|path| self.resolve(op, Some(name), &path));
        }
        for &value in op.results.iter().chain(op.blocks().flat_map(|block| &block.arguments)) {
            self.module.type_of(value).visit_leaves(&mut |leaf| self.finder.find(leaf, &mut paths));
        }
        paths.iter().for_each(|path| self.resolve(op, None, path));
        children(op).for_each(|child| self.visit(child));
        self.around.pop();
    }

    fn table(&mut self, op: &'m Op) -> &Table<'m> {
        self.tables.entry(op).or_insert_with(|| {
            let modules = children(op).filter(|child| child.is(Module::ROOT_NAME));
            Table { symbols: symbols(op).collect(), in_modules: modules.flat_map(symbols).collect() }
        })
    }

    fn resolve(&mut self, user: &'m Op, attribute: Option<&'m str>, path: &[Arc<str>]) {
        let Some(first) = path.first() else { return };
        let (mut target, mut table, mut place) = (None, None, Place::default());
        for depth in (0..self.around.len()).rev() {
            let op = self.around[depth];
            if op.regions.is_empty() {
                continue;
            }
            let (Table { symbols, in_modules }, is_outer) = (self.table(op), !std::ptr::eq(op, user));
            if is_outer && !symbols.is_empty() {
                table = table.or(op.symbol_name());
            }
            if target.is_none() {
                let (own, nested) = (symbols.get(&**first), in_modules.get(&**first));
                // An export may have the name of the function that it refers to.
                place.is_nested = nested.is_some() && own.is_none_or(|&it| std::ptr::eq(it, user));
                target = if place.is_nested { nested } else { own }.copied();
                place.is_remote |= target.is_none() && is_outer && op.has(Trait::SymbolTable);
            }
        }
        for length in 1..=path.len() {
            self.found.push(Reference {
                user,
                attribute,
                path: path[..length].to_vec(),
                target,
                table,
                place,
            });
            let next = target.zip(path.get(length));
            target = next.and_then(|(outer, name)| self.table(outer).symbols.get(&**name).copied());
        }
    }
}

/// Its table, its attribute and its path tell a reference from others, before an edit and after.
type Key<'m> = (Option<&'m str>, Option<&'m str>, SymbolPath);

/// The name of the op that is referred to, and its place. `None` if there is none.
type Binding<'m> = Option<(&'m str, Place)>;

/// What the references of a module refer to.
pub struct Bindings<'m> {
    targets: FxHashMap<Key<'m>, FxHashSet<Binding<'m>>>,
    dangling: FxHashSet<SymbolPath>,
}

impl<'m> Reference<'m> {
    fn key(&self) -> Key<'m> {
        (self.table, self.attribute, self.path.clone())
    }

    fn binding(&self) -> Binding<'m> {
        self.target.map(|op| (&*op.name, self.place))
    }
}

impl<'m> Bindings<'m> {
    pub fn of(module: &'m Module) -> Self {
        let mut bindings = Self { targets: FxHashMap::default(), dangling: FxHashSet::default() };
        for reference in references(&module.root, module) {
            bindings.targets.entry(reference.key()).or_default().insert(reference.binding());
            bindings.dangling.extend(reference.target.is_none().then_some(reference.path));
        }
        bindings
    }

    /// Whether a reference in an edited module has lost its symbol. It may now find another of that name.
    pub fn is_lost(&self, reference: &Reference) -> bool {
        match self.targets.get(&reference.key()) {
            Some(before) => !before.contains(&reference.binding()),
            None => reference.target.is_none() && !self.dangling.contains(&reference.path),
        }
    }
}
