//! Choosing instructions at run time, so that one build is fast on any processor.

/// Runs `work`, with AVX2 and the newer bit instructions if the processor has them.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
#[inline]
pub fn dispatch<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Evaluates an expression with the best instructions at hand. They reach only as far as code is
/// inlined into it, which is why the hot paths are `#[inline(always)]`.
macro_rules! with_best_instructions {
    ($work:expr) => {
        $crate::games::instructions::dispatch(
            #[inline(always)]
            || $work,
        )
    };
}

pub(super) use with_best_instructions;
