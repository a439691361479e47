//! Which vector instructions the kernels use.
#![allow(unsafe_code)]

use rten_gemm::GemmExecutor;
use rten_simd::{Isa, SimdOp, ops::BitOps};

/// Changes with any arithmetic here that shapes a result.
const VERSION: u32 = 2;

/// Stands for all that makes results differ from one CPU or release to another. The integer sums
/// are the same everywhere, but floats are added in an order that depends on the vectors' width.
pub fn arithmetic() -> String {
    struct Lanes;
    impl SimdOp for Lanes {
        type Output = usize;
        fn eval<I: Isa>(self, isa: I) -> usize {
            isa.f32().len()
        }
    }
    format!("{VERSION} {} {}", dispatch(Lanes), GemmExecutor::<f32>::new().kernel_name())
}

/// Runs `op` on the widest vectors that the CPU has and may use.
#[inline(always)]
pub fn dispatch<Op: SimdOp>(op: Op) -> Op::Output {
    #[cfg(target_arch = "x86_64")]
    if avoids_avx512()
        && let Some(isa) = rten_simd::isa::Avx2Isa::new()
    {
        #[target_feature(enable = "avx2,fma,f16c")]
        fn on_avx2<Op: SimdOp>(op: Op, isa: impl Isa) -> Op::Output {
            op.eval(isa)
        }
        // SAFETY: `Avx2Isa::new` found the three features.
        return unsafe { on_avx2(op, isa) };
    }
    op.dispatch()
}

/// `CLAUSEKIT_KERNEL=avx2` lets any machine test and time the path of a CPU without AVX-512.
#[cfg(target_arch = "x86_64")]
pub fn avoids_avx512() -> bool {
    static AVOIDS: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        std::env::var("CLAUSEKIT_KERNEL").is_ok_and(|kernel| kernel.eq_ignore_ascii_case("avx2"))
    });
    *AVOIDS
}

/// Compiles a plain loop for those vectors. Mark it `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<T>(body: impl FnOnce() -> T) -> T {
    struct Body<F>(F);
    impl<T, F: FnOnce() -> T> SimdOp for Body<F> {
        type Output = T;
        #[inline(always)]
        fn eval<I: Isa>(self, _: I) -> T {
            self.0()
        }
    }
    dispatch(Body(body))
}
