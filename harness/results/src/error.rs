use std::path::{Path, PathBuf};

/// Why a result folder could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum ResultsError {
    /// The system refused.
    #[error("{}: cannot {action}: {cause}\n  help: {}", path.display(), io_help(cause))]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What was tried.
        action: &'static str,
        /// The system's answer.
        cause: std::io::Error,
    },
    /// A file or folder is not what it has to be.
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
    /// What went wrong, without the place or the help.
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

    /// A file or folder is not what it has to be.
    pub fn invalid(path: &Path, cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Invalid { place: path.display().to_string(), cause: cause.into(), help: help.into() }
    }

    /// A file that shatterbench wrote has been cut or changed since.
    pub(crate) fn damaged(path: &Path, line: Option<u64>, cause: impl Into<String>) -> Self {
        let place = format!("{}{}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default());
        Self::Invalid {
            place,
            cause: cause.into(),
            help: "restore the file as it was written, or measure again".into(),
        }
    }
}
