/// Why a worker gave no answer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("interrupted")]
    Interrupted,
    #[error("hung: no frame finished in {0} s (--timeout allows longer)")]
    Hung(u64),
    #[error("stopped at the limit of time")]
    OutOfTime,
    #[error("stopped at the limit of {0} MB of memory")]
    OutOfMemory(u64),
    #[error(
        "ran out of memory; lower `fracture.pieces` or `fracture.max_depth`, break fewer objects, or free some memory"
    )]
    NoMemory,
    #[error("crashed ({0})")]
    Crashed(String),
    #[error("{0}")]
    Failed(String),
}
