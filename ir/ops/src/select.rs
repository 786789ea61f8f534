//! Picks rows from the [list of dialects](crate::dialects_with).

/// A fragment that never matches, `$has`, makes a name repeat once if its row has the part and else not at all.
#[doc(hidden)]
#[macro_export]
macro_rules! select_dialects {
    (ops => $then:ident; $($name:ident: $($part:ident)*;)*) => { $then! { $($name)* } };
    (semantics => $then:ident; $($name:ident: $(semantics $(@$has:tt)?)? $(productions)? $(reductions)? $(routes)? $(runtime)?;)*) => {
        $then! { $($($($has)? $name)?)* }
    };
    (productions => $then:ident; $($name:ident: $(semantics)? $(productions $(@$has:tt)?)? $(reductions)? $(routes)? $(runtime)?;)*) => {
        $then! { $($($($has)? $name)?)* }
    };
    (reductions => $then:ident; $($name:ident: $(semantics)? $(productions)? $(reductions $(@$has:tt)?)? $(routes)? $(runtime)?;)*) => {
        $then! { $($($($has)? $name)?)* }
    };
    (routes => $then:ident; $($name:ident: $(semantics)? $(productions)? $(reductions)? $(routes $(@$has:tt)?)? $(runtime)?;)*) => {
        $then! { $($($($has)? $name)?)* }
    };
    (runtime => $then:ident; $($name:ident: $(semantics)? $(productions)? $(reductions)? $(routes)? $(runtime $(@$has:tt)?)?;)*) => {
        $then! { $($($($has)? $name)?)* }
    };
}
