//! The 4-gram index: min-hashes that put texts with many character 4-grams in common in one bucket.
//!
//! Each of 64 bands keys a text by four min-hashes. Texts whose 4-grams have Jaccard similarity J
//! share a bucket in some band with probability 1 - (1 - J^4)^64: 98.4% at 0.5, 99.99% at 0.6.

use itertools::Itertools;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

pub const BANDS: usize = 64;
const ROWS: usize = 4;
/// As many 16-bit hashes as stay in registers.
const LANES: usize = 32;

/// Texts that agree in fewer min-hashes than this (40%) met by chance.
const LEAST_AGREEMENT: u16 = 102;

/// A byte of each min-hash.
type Signature = [[u8; ROWS]; BANDS];

pub struct GramIndex(Vec<Signature>);

/// Odd multipliers, each of which shuffles the 16-bit numbers in its own way.
type Shuffles = [[i16; LANES]; BANDS * ROWS / LANES];

impl GramIndex {
    pub fn new(texts: &[&str]) -> Self {
        let shuffles: Shuffles = std::array::from_fn(|block| {
            std::array::from_fn(|lane| xxh3_64(&[block as u8, lane as u8]) as i16 | 1)
        });
        Self(texts.par_iter().map(|text| signature(text, &shuffles)).collect())
    }

    /// Visits the band's buckets of two texts or more, each in ascending order.
    pub fn for_each_bucket(&self, band: usize, mut visit: impl FnMut(&[usize])) {
        let key = |signature: &Signature| u64::from(u32::from_le_bytes(signature[band]));
        let mut entries =
            self.0.iter().zip(0..).map(|(it, text)| key(it) << 32 | text).collect_vec();
        entries.sort_unstable();
        let mut texts = Vec::new();
        for bucket in entries.chunk_by(|a, b| a >> 32 == b >> 32).filter(|it| it.len() > 1) {
            texts.clear();
            texts.extend(bucket.iter().map(|&entry| entry as u32 as usize));
            visit(&texts);
        }
    }

    /// Whether two texts of a bucket are alike, and have met in no earlier band.
    pub fn is_new_candidate(&self, band: usize, first: usize, second: usize) -> bool {
        let (first, second) = (&self.0[first], &self.0[second]);
        let hashes = first.as_flattened().iter().zip(second.as_flattened());
        hashes.map(|(a, b)| u16::from(a == b)).sum::<u16>() >= LEAST_AGREEMENT
            && first[..band].iter().zip(second).all(|(a, b)| a != b)
    }
}

fn signature(text: &str, shuffles: &Shuffles) -> Signature {
    let grams = grams(text);
    let minima = shuffles.each_ref().map(|shuffles| minima(&grams, shuffles));
    let (bands, _) = minima.as_flattened().as_chunks::<ROWS>();
    // The high bits of a minimum are nearly always the same, and the lowest is always 1.
    std::array::from_fn(|band| bands[band].map(|least| (least >> 1) as u8))
}

fn minima(grams: &[i16], shuffles: &[i16; LANES]) -> [i16; LANES] {
    let mut minima = [i16::MAX; LANES];
    for gram in grams {
        for (least, shuffle) in minima.iter_mut().zip(shuffles) {
            *least = gram.wrapping_mul(*shuffle).min(*least);
        }
    }
    minima
}

/// Odd hashes, since an odd multiplier shuffles only the odd numbers among themselves evenly.
/// The ends are padded, which gives a short text enough grams.
fn grams(text: &str) -> Vec<i16> {
    let mut window = 0u64;
    let gram = |sign: char| {
        window = window << 16 | u64::from(sign as u16);
        scramble(window) as i16 | 1
    };
    text.chars().chain(['\0'; 3]).map(gram).collect()
}

fn scramble(bits: u64) -> u32 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    let once = bits.wrapping_mul(GOLDEN);
    ((once ^ once >> 32).wrapping_mul(GOLDEN) >> 32) as u32
}
