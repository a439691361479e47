//! The relative positions of MPNet and T5.

use anyhow::Result;

use super::Model;
use crate::files::Family;
use crate::kernels::DistanceBias;

pub fn read(Model { config, tensors, .. }: &Model) -> Result<Option<DistanceBias>> {
    let name = match config.family {
        Family::Mpnet => "encoder.relative_attention_bias.weight",
        Family::T5 => "encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight",
        _ => return Ok(None),
    };
    let ([buckets, heads], table) = (tensors.shape(name)?, tensors.values(name)?);
    let bias =
        |head, distance| table[bucket(distance, buckets, config.max_distance) * heads + head];
    Ok(Some(DistanceBias::new(heads, config.max_tokens, bias)))
}

/// Half the buckets are for keys after the query. In each half, near keys have one each, and far
/// ones share them on a log scale.
fn bucket(distance: isize, buckets: usize, max_distance: usize) -> usize {
    let (half, near, steps) = (buckets / 2, buckets / 4, distance.unsigned_abs());
    let side = if distance > 0 { half } else { 0 };
    if steps < near {
        return side + steps;
    }
    let share = (steps as f64 / near as f64).log2() / (max_distance as f64 / near as f64).log2();
    side + (near + (share * (half - near) as f64) as usize).min(half - 1)
}
