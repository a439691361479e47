//! Prints the most int8 operations that one core does in a second, or nothing without AVX-512 VNNI.

fn main() {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512vnni") {
        const ROUNDS: u64 = 200_000;
        // Sixteen instructions a round, each of 64 products and 64 sums.
        let rate = |_| {
            let start = std::time::Instant::now();
            // SAFETY: the feature was just found.
            unsafe { multiply(ROUNDS) };
            (ROUNDS * 16 * 128) as f64 / start.elapsed().as_secs_f64()
        };
        println!("{}", (0..1000).map(rate).fold(0.0, f64::max));
    }
}

/// Independent sums in registers, so that nothing waits.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512vnni")]
fn multiply(rounds: u64) {
    use std::arch::x86_64::*;
    use std::hint::black_box;

    let bytes = black_box(_mm512_set1_epi8(3));
    let mut sums = black_box([bytes; 16]);
    for _ in 0..rounds {
        for sum in &mut sums {
            *sum = _mm512_dpbusd_epi32(*sum, bytes, bytes);
        }
    }
    black_box(sums);
}
