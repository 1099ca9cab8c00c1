use std::path::{Path, PathBuf};

/// Why a result folder could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum ResultsError {
    /// An operation on a file or folder failed.
    #[error("{}: cannot {action}: {cause}\n  help: {}", path.display(), io_help(cause))]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The operation, as a verb such as "read".
        action: &'static str,
        /// The system's error.
        cause: std::io::Error,
    },
    /// A file or folder has the wrong contents, or cannot be used.
    #[error("{place}: {cause}\n  help: {help}")]
    Invalid {
        /// A path, with a line number where there is one.
        place: String,
        /// What is wrong.
        cause: String,
        /// What to do about it.
        help: String,
    },
}

fn io_help(error: &std::io::Error) -> &'static str {
    use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    match error.kind() {
        StorageFull | QuotaExceeded | FileTooLarge => "free some disk space, or choose another place with --out",
        _ => "check the path and its permissions",
    }
}

impl ResultsError {
    /// Returns what went wrong, without the place or the help.
    pub fn cause(&self) -> String {
        match self {
            Self::Io { cause, .. } => cause.to_string(),
            Self::Invalid { cause, .. } => cause.clone(),
        }
    }

    pub(crate) fn io(action: &'static str, path: &Path) -> impl Fn(std::io::Error) -> Self + use<> {
        let path = path.to_owned();
        move |cause| Self::Io { path: path.clone(), action, cause }
    }

    /// Makes the error for a file or folder that has the wrong contents, or cannot be used.
    pub fn invalid(path: &Path, cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Invalid { place: path.display().to_string(), cause: cause.into(), help: help.into() }
    }

    /// Makes the error for a file that was truncated or changed after shatterbench wrote it.
    pub(crate) fn damaged(path: &Path, line: Option<u64>, cause: impl Into<String>) -> Self {
        let place = format!("{}{}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default());
        Self::Invalid {
            place,
            cause: cause.into(),
            help: "restore the file as it was written, or measure again".into(),
        }
    }
}
