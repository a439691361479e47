//! Labels: where they are kept, how people give them, and what they add up to.

mod agreement;
mod answers;
mod entry;
pub mod exchange;
mod server;
mod session;
mod store;

pub use agreement::{Agreement, FirstAnswers};
pub use answers::{Answers, Verdict};
pub use entry::{Action, Entry, Labeller, Role, pair_key};
pub use server::Server;
pub use session::Session;
pub use store::{HeldOut, Journal, Store};

/// What labellers are asked, unless the user gives a guideline of their own.
pub const GUIDELINE: &str = include_str!("../guideline.txt");
