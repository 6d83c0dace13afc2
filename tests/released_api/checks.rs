//! Macros that turn a description of an API into code that compiles only against that API.
//!
//! A function that is generic or `const` has no macro. It is called from a wrapper with the same
//! signature, which stops compiling if the function asks for more or gives less.

use std::marker::PhantomData;
use std::panic::{RefUnwindSafe, UnwindSafe};

/// All the traits that the compiler implements by itself. A new private field can remove one.
pub(crate) trait AutoTraits: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}

impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> AutoTraits for T {}

/// Gives a value's exact type, which a plain reference would not: `&String` coerces to `&str`.
pub(crate) fn type_of<T>(_: &T) -> PhantomData<T> {
    PhantomData
}

/// Each function, method or constant has the given type.
macro_rules! signatures {
    ($($item:path: $type:ty;)*) => {
        $(#[allow(clippy::type_complexity)] const _: $type = $item;)*
    };
}

/// Each struct has these public fields. The `..` after it says that it may gain more: release 0.1
/// has no struct that a program can write as a literal.
macro_rules! structs {
    ($($name:ty { $($field:ident: $type:ty),* } ..;)*) => {
        $(const _: fn(&$name) = |value| {
            $(let _: std::marker::PhantomData<$type> = crate::checks::type_of(&value.$field);)*
        };)*
    };
}

/// Each enum has these variants, with exactly these fields. With `..` after it, it may gain more
/// variants. Without, it is exhaustive: a program can `match` it with no `_` arm and cast it to a
/// number, so it must keep exactly these variants in this order.
macro_rules! enums {
    () => {};
    ($name:ident { $($variant:ident),* }; $($rest:tt)*) => {
        const _: fn($name) = |value| match value {
            $($name::$variant => {})*
        };
        const _: () = {
            let mut position = 0;
            $(position += 1; assert!($name::$variant as usize + 1 == position);)*
        };
        enums!($($rest)*);
    };
    ($name:ident {
        $($variant:ident $(($($item:ty),*))? $({ $($field:ident: $type:ty),* })?),* $(,)?
    } ..; $($rest:tt)*) => {
        const _: fn() = || {
            $(variant!($name::$variant $(($($item),*))? $({ $($field: $type),* })?);)*
        };
        enums!($($rest)*);
    };
}

/// Builds one variant of an enum from fields of the given types.
macro_rules! variant {
    ($name:ident::$variant:ident) => {
        let _: $name = $name::$variant;
    };
    ($name:ident::$variant:ident($($item:ty),*)) => {
        let _: fn($($item),*) -> _ = $name::$variant;
    };
    ($name:ident::$variant:ident { $($field:ident: $type:ty),* }) => {
        let _ = |$($field),*| {
            let value = $name::$variant { $($field),* };
            if let $name::$variant { $($field),* } = &value {
                $(let _: std::marker::PhantomData<$type> = crate::checks::type_of($field);)*
            }
        };
    };
}

/// Each type implements these traits. A trait stands for its supertraits too, as `Copy` does for
/// `Clone`.
macro_rules! implements {
    ($($type:ty: $first:path $(, $other:path)*;)*) => {
        $(const _: () = {
            const fn check<T: $first $(+ $other)*>() {}
            check::<$type>();
        };)*
    };
}

/// The alias names this type.
macro_rules! type_alias {
    ($alias:ty = $type:ty) => {
        const _: fn($alias) -> $type = |same| same;
    };
}
