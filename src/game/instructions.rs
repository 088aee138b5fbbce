//! Choosing instructions at run time, so that one build is fast on any processor.

/// Runs a hot loop with AVX2 and the newer bit instructions, if the processor has them.
///
/// They reach only as far as code is inlined into the loop. So this is a trait and not a function:
/// rustc compiles a type's methods in one unit, where a user's game can be inlined though it has no
/// `#[inline]`. That saves a tenth of a search of Connect Four, and the instructions another.
pub trait HotLoop {
    /// Runs `work`, which must be `#[inline(always)]`.
    #[inline(always)]
    fn hot_loop<R>(work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if has_new_instructions() {
            // SAFETY: the processor has every feature that the function is compiled for.
            return unsafe { Self::with_new_instructions(work) };
        }
        Self::with_basic_instructions(work)
    }

    /// # Safety
    ///
    /// The processor must have the features.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    unsafe fn with_new_instructions<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(never)]
    fn with_basic_instructions<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
}

impl<T> HotLoop for T {}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn has_new_instructions() -> bool {
    static FOUND: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
    });
    *FOUND
}
