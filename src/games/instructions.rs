//! Choosing instructions at run time, in the games that have trees of their own.

/// Evaluates an expression with the best instructions at hand. They reach only as far as code is
/// inlined into it, which is why the hot paths are `#[inline(always)]`.
macro_rules! with_best_instructions {
    ($work:expr) => {
        <() as $crate::game::HotLoop>::hot_loop(
            #[inline(always)]
            || $work,
        )
    };
}

pub(super) use with_best_instructions;
