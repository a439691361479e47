/// How a library reports long work without printing.
pub trait Progress: Sync {
    /// Begins a task of `total` steps (0 if unknown), which replaces the one before.
    fn start(&self, task: &str, total: u64);
    fn advance(&self, steps: u64);
}

/// Reports nothing.
pub struct Silent;

impl Progress for Silent {
    fn start(&self, _task: &str, _total: u64) {}
    fn advance(&self, _steps: u64) {}
}
