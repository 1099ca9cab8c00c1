/// A part of a result folder that could not be read. The measurements depend on none of these, so the folder still
/// opens.
#[derive(Debug, Clone, PartialEq)]
#[allow(missing_docs, reason = "`cause` is the parser's or the system's message")]
pub enum Damage {
    /// The JSON file that lists the stills or the clips cannot be read.
    MediaList { file: &'static str, cause: String },
    /// One still or clip is missing, or is not of its format. `path` is relative to the folder.
    MediaFile { noun: &'static str, path: String, extension: &'static str },
    /// One method's looks have a figure out of range.
    Looks { file: &'static str, scene: String, method: String },
    /// The file of traces cannot be read.
    Trace { file: &'static str, cause: String },
}
