//! The macro that makes views from declarations.

/// Declares ops, and makes the table `OPS` of them.
///
/// ```text
/// For = "scf.for" {
///     traits(AutomaticAllocationScope)
///     operands(lower_bound: One, upper_bound: One, step: One, init_args: Variadic)
///     properties(unsigned_cmp = "unsignedCmp": Unit)
///     regions(body)
/// }
/// Max = "affine.max", Min = "affine.min" as Extreme { … }
/// ```
///
/// Ops that are alike share a declaration, and `as` adds a view that takes any of them. `discardable` is like `properties`,
/// and `more_regions` names a variadic last group. The types of attributes are [`kinds`](crate::kinds) and keywords.
macro_rules! ops {
    ($($(#[$doc:meta])* $($view:ident = $name:literal),+ $(as $family:ident)? { $($body:tt)* })*) => {
        $(ops!(@entry [$(#[$doc])*] [$($family)?] [$($view = $name)+] { $($body)* });)*

        pub(crate) const OPS: &[$crate::Definition] = &[$($($view::DEFINITION,)+)*];
    };
    (@entry [$($doc:tt)*] [$family:ident] [$($view:ident = $name:literal)+] $body:tt) => {
        interfaces!($($doc)* $family: $($view),+ $body);
        ops!(@entry [] [] [$($view = $name)+] $body);
    };
    (@entry $doc:tt [] [$($view:ident = $name:literal)+] $body:tt) => {
        $(ops!(@op $doc $view $name $body);)+
    };
    (@op [$($doc:tt)*] $view:ident $name:literal $body:tt) => {
        view!([#[doc = concat!("`", $name, "`.")] $($doc)*] $view [$name] $body);

        impl $view<'static> {
            pub const NAME: &'static str = $name;
            const DEFINITION: $crate::Definition =
                $crate::Definition { name: $name, traits: Self::TRAITS, operands: Self::LAYOUT.0, properties: Self::PROPERTIES };

            pub fn build() -> $crate::Builder<Self> {
                $crate::Builder::new($name, Self::LAYOUT, Self::REGIONS)
            }
        }
    };
}

/// Declares views of what several ops have in common. An attribute that only some have is absent from the others.
macro_rules! interfaces {
    ($($(#[$doc:meta])* $interface:ident: $($member:ident),+ { $($body:tt)* })*) => {$(
        view!([$(#[$doc])*] $interface [$($member::NAME),+] { $($body)* });

        impl $interface<'static> {
            /// `name` is one of its ops'.
            pub fn build(name: &str) -> $crate::Builder<Self> {
                debug_assert!(<Self as $crate::View>::NAMES.contains(&name), "{name}");
                let layout = $crate::definition(name).map_or(Self::LAYOUT, |it| $crate::definition::Layout(it.operands));
                $crate::Builder::new(name, layout, Self::REGIONS)
            }
        }
    )*};
}

macro_rules! view {
    ([$($doc:tt)*] $view:ident [$($name:expr),+] {
        $(traits($($property:ident),+))?
        $(operands($($operand:ident: $arity:ident),+))?
        $(properties($($inherent:ident = $inherent_name:literal: $inherent_kind:ty),+))?
        $(discardable($($extra:ident = $extra_name:literal: $extra_kind:ty),+))?
        $(regions($($region:ident),+))?
        $(more_regions($more:ident))?
    }) => {
        $($doc)*
        #[derive(Clone, Copy, Debug)]
        pub struct $view<'a>(&'a mlir_hunt_ir::Op);

        impl<'a> $crate::View<'a> for $view<'a> {
            const NAMES: &'static [&'static str] = &[$($name),+];

            #[inline]
            fn of(op: &'a mlir_hunt_ir::Op) -> Option<Self> {
                let is_named = $(*op.name == *$name)||+;
                (is_named && Self::LAYOUT.fits(op) && op.regions.get(Self::REGIONS..).is_some()).then_some(Self(op))
            }

            fn op(self) -> &'a mlir_hunt_ir::Op {
                self.0
            }
        }

        impl std::ops::Deref for $view<'_> {
            type Target = mlir_hunt_ir::Op;

            fn deref(&self) -> &Self::Target {
                self.0
            }
        }

        // The names are MLIR's, whatever they would mean in Rust.
        #[allow(clippy::wrong_self_convention)]
        const _: () = {
            // They number the groups and the regions.
            #[allow(non_camel_case_types, dead_code)]
            enum Groups { $($($operand),+)? }
            #[allow(non_camel_case_types, dead_code)]
            enum Regions { $($($region,)+)? Count }

            impl<'a> $view<'a> {
                #[allow(dead_code, reason = "an interface has no definition")]
                const PROPERTIES: &'static [$crate::Property] = &[$($($crate::Property {
                    name: $inherent_name,
                    cases: <$inherent_kind as $crate::kinds::Kind>::cases,
                }),+)?];
                #[allow(dead_code)]
                const TRAITS: &'static [$crate::Trait] = &[$($($crate::Trait::$property),+)?];
                const LAYOUT: $crate::definition::Layout =
                    $crate::definition::Layout(&[$($((stringify!($operand), $crate::Arity::$arity)),+)?]);
                const REGIONS: usize = Regions::Count as usize;

                $($(
                    #[inline]
                    pub fn $operand(self) -> <$crate::kinds::$arity as $crate::kinds::Operands>::Values<'a> {
                        let range = Self::LAYOUT.range(self.0, Groups::$operand as usize);
                        <$crate::kinds::$arity as $crate::kinds::Operands>::read(&self.0.operands[range])
                    }
                )+)?
                $($(view!(@get $inherent $inherent_name $inherent_kind);)+)?
                $($(view!(@get $extra $extra_name $extra_kind);)+)?
                $($(
                    pub fn $region(self) -> &'a mlir_hunt_ir::Region {
                        &self.0.regions[Regions::$region as usize]
                    }
                )+)?
                $(
                    pub fn $more(self) -> &'a [mlir_hunt_ir::Region] {
                        &self.0.regions[Self::REGIONS..]
                    }
                )?
            }

            impl $view<'static> {
                /// `None` where there is no view.
                pub fn edit(op: &mut mlir_hunt_ir::Op) -> Option<$crate::Builder<Self, &mut mlir_hunt_ir::Op>> {
                    <$view as $crate::View>::of(op)?;
                    Some($crate::Builder::editing(op, Self::LAYOUT))
                }
            }

            impl<O: std::borrow::BorrowMut<mlir_hunt_ir::Op>> $crate::Builder<$view<'static>, O> {
                $($(
                    pub fn $operand(self, values: <$crate::kinds::$arity as $crate::kinds::Operands>::Values<'_>) -> Self {
                        let values = <$crate::kinds::$arity as $crate::kinds::Operands>::write(&values);
                        self.set_operands(Groups::$operand as usize, values)
                    }
                )+)?
                $($(view!(@set $inherent $inherent_name $inherent_kind, true);)+)?
                $($(view!(@set $extra $extra_name $extra_kind, false);)+)?
                $($(
                    pub fn $region(mut self, region: impl Into<mlir_hunt_ir::Region>) -> Self {
                        self.op_mut().regions[Regions::$region as usize] = region.into();
                        self
                    }
                )+)?
                $(
                    pub fn $more(mut self, regions: impl IntoIterator<Item = mlir_hunt_ir::Region>) -> Self {
                        self.op_mut().regions.splice($view::REGIONS.., regions);
                        self
                    }
                )?
            }
        };
    };
    (@get $accessor:ident $name:literal $kind:ty) => {
        #[inline]
        pub fn $accessor(self) -> <$kind as $crate::kinds::Kind>::Read<'a> {
            <$kind as $crate::kinds::Kind>::read(self.0.attribute($name))
        }
    };
    (@set $accessor:ident $name:literal $kind:ty, $is_property:literal) => {
        /// `None` removes it.
        pub fn $accessor<'v>(self, value: impl Into<Option<<$kind as $crate::kinds::Kind>::Write<'v>>>) -> Self {
            self.set_attribute($name, value.into().and_then(<$kind as $crate::kinds::Kind>::write), $is_property)
        }
    };
}
