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

pub struct GramIndex {
    keys: Vec<[u32; BANDS]>,
}

/// Odd multipliers, each of which shuffles the 16-bit numbers in its own way.
type Shuffles = [[i16; LANES]; BANDS * ROWS / LANES];

impl GramIndex {
    pub fn new(texts: &[&str]) -> Self {
        let shuffles: Shuffles = std::array::from_fn(|block| {
            std::array::from_fn(|lane| xxh3_64(&[block as u8, lane as u8]) as i16 | 1)
        });
        Self { keys: texts.par_iter().map(|text| band_keys(text, &shuffles)).collect() }
    }

    /// The band's buckets of two texts or more, each in ascending order.
    pub fn buckets(&self, band: usize) -> Vec<Vec<u32>> {
        let entry =
            |(text, keys): (usize, &[u32; BANDS])| u64::from(keys[band]) << 32 | text as u64;
        let mut entries = self.keys.iter().enumerate().map(entry).collect_vec();
        entries.sort_unstable();
        let buckets = entries.chunk_by(|a, b| a >> 32 == b >> 32).filter(|bucket| bucket.len() > 1);
        buckets.map(|bucket| bucket.iter().map(|&entry| entry as u32).collect()).collect()
    }

    pub fn met_before(&self, band: usize, first: usize, second: usize) -> bool {
        self.keys[first][..band].iter().zip(&self.keys[second]).any(|(a, b)| a == b)
    }
}

fn band_keys(text: &str, shuffles: &Shuffles) -> [u32; BANDS] {
    let grams = grams(text);
    let minima = shuffles.each_ref().map(|shuffles| minima(&grams, shuffles));
    let (bands, _) = minima.as_flattened().as_chunks::<ROWS>();
    std::array::from_fn(|band| {
        let rows = bands[band].iter().fold(0, |rows, &row| rows << 16 | u64::from(row as u16));
        scramble(rows)
    })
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
