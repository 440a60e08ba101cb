//! The one way in which a check says what it is.

use std::ops::Deref;

use crate::Check;

/// What some checks look at, such as a mapping with its skills. It is implemented for the `'static` form of the type.
pub trait Input: 'static {
    /// The same type, as it borrows a snapshot.
    type Borrowed<'a>;
    /// The type of their `run`.
    type Run: Sync;
    /// What else their family must know of each, such as the part of its report that the check belongs to.
    type Traits: Sync;

    /// Whether the checks that have no `when` of their own run.
    fn is_checkable(_input: &Self::Borrowed<'_>) -> bool {
        true
    }
}

/// A check, with what only its family understands. [`check!`](crate::check!) makes one.
pub struct Declaration<I: Input> {
    pub check: Check,
    pub traits: I::Traits,
    /// Whether there is any point in running it.
    pub when: for<'a> fn(&I::Borrowed<'a>) -> bool,
    pub run: I::Run,
}

impl<I: Input> Deref for Declaration<I> {
    type Target = Check;

    fn deref(&self) -> &Check {
        &self.check
    }
}

/// Declares the check of a file as its `CHECK`. The file's function `run` finds the faults.
///
/// The doc comment is its manual page. The keys come in this order:
///
/// | Key | Value | If left out |
/// |---|---|---|
/// | `code` | `"family/name"` | |
/// | `severity` | The usual [`Severity`](crate::Severity) | |
/// | `reads` | The [`Input`] that `run` takes | |
/// | `group` | Its [`Group`](crate::Group) | `Default` |
/// | `traits` | Its [`Input::Traits`] | `()` |
/// | `when` | A quick test of the input. The check is skipped if it is false. | [`Input::is_checkable`] |
#[macro_export]
macro_rules! check {
    (
        $(#[doc = $doc:literal])+
        code: $code:literal,
        severity: $severity:ident,
        reads: $input:ident,
        $(group: $group:ident,)?
        $(traits: $traits:expr,)?
        $(when: $when:expr,)?
    ) => {
        $(#[doc = $doc])+
        #[allow(unreachable_pub, private_interfaces)]
        pub static CHECK: $crate::Declaration<$input<'static>> = $crate::Declaration {
            check: $crate::Check {
                code: $code,
                severity: $crate::Severity::$severity,
                group: $crate::check!(@first $($crate::Group::$group,)? $crate::Group::Default),
                doc: &[$($doc),+],
            },
            traits: $crate::check!(@first $($traits,)? ()),
            when: $crate::check!(@first $($when,)? <$input<'static> as $crate::Input>::is_checkable),
            run,
        };
    };
    (@first $first:expr $(, $otherwise:expr)?) => {
        $first
    };
}
