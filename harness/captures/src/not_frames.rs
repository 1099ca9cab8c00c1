//! The files of capture tools that have no row for each frame.

use std::path::Path;

use shatterbench_results::ResultsError;
use shatterbench_results::sheet::Header;

use crate::advice::EVERY_FRAME;

/// A file of whole-run figures, which a tool saves beside its captures.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SummaryFile {
    pub tool: &'static str,
    /// The columns that identify this tool's summary.
    columns: &'static [&'static str],
    help: &'static str,
}

const SUMMARY_FILES: [SummaryFile; 5] = [
    SummaryFile {
        tool: "FRAPS",
        columns: &["Frames", "Min", "Max", "Avg"],
        help: "import the `frametimes.csv` beside it",
    },
    SummaryFile {
        tool: "MangoHud",
        columns: &["0.1% Min FPS"],
        help: "import the log of the same name without `_summary`",
    },
    SummaryFile { tool: "FrameView", columns: &["Log Name", "Avg FPS"], help: "import the `_Log.csv` files beside it" },
    SummaryFile {
        tool: "OCAT",
        columns: &["Average FPS (Application)"],
        help: "import the `OCAT-*.csv` files beside it",
    },
    SummaryFile {
        tool: "PresentMon",
        columns: &["Total Frames", "Average FPS"],
        help: "import the file of the same name without `-stats`",
    },
];

impl SummaryFile {
    /// Returns the kind of summary that has this header, if any.
    pub(crate) fn with_header(line: &Header) -> Option<Self> {
        SUMMARY_FILES.into_iter().find(|summary| summary.columns.iter().all(|column| line.has(column)))
    }

    /// Returns whether the file's name ends as the names of these tools' summaries do.
    pub(crate) fn is_named_like_one(path: &Path) -> bool {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        ["summary", "-stats", "minmaxavg"].iter().any(|end| stem.ends_with(end))
    }

    pub(crate) fn refusal(self, path: &Path) -> ResultsError {
        ResultsError::invalid(path, format!("is {}'s summary, which holds no frames", self.tool), self.help)
    }
}

/// Refuses the title of MSI Afterburner's hardware monitoring log, or its row of names, which is numbered 02.
pub(crate) fn refuse_afterburner(path: &Path, line: &Header) -> Result<(), ResultsError> {
    let is_title = line.keys.iter().any(|key| key.starts_with("hardwaremonitoringlog"));
    let is_numbered =
        matches!(&line.names[..], [number, date, ..] if ["02", "2"].contains(&number.as_str()) && date.contains(':'));
    if !(is_title || (is_numbered && (line.has("Framerate") || line.has("Frametime")))) {
        return Ok(());
    }
    let cause = "is an MSI Afterburner log, which is sampled and not per frame: each row stands for a whole polling \
        period, and its `Frametime` is not that period's mean";
    Err(ResultsError::invalid(path, cause, EVERY_FRAME))
}
