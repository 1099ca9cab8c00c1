//! The version of the file formats.

use crate::error::Violation;

/// The version of the scene and profile formats that this crate reads.
const FORMAT: u32 = 1;

pub(crate) fn check_format(format: i64) -> Result<(), Violation> {
    if format == i64::from(FORMAT) {
        return Ok(());
    }
    let help = format!("write `format = {FORMAT}`, or update shatterbench if a later version wrote this file");
    Err(Violation::new("format", format!("format {format} is not one that this version reads"), help))
}
