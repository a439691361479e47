//! The flag of every tool that runs a transformer.

use clap::Args;
use clausekit_encoder::Precision;

#[derive(Args)]
pub struct Exact {
    /// Run models in f32 instead of int8, several times more slowly
    #[arg(long)]
    exact: bool,
}

impl Exact {
    pub fn precision(&self) -> Precision {
        if self.exact { Precision::F32 } else { Precision::Int8 }
    }
}
