//! Cells past the header's last name. They are a column that nobody named, or the sign of a comma inside a number.

use shatterbench_results::ResultsError;
use shatterbench_results::sheet::{Header, Row};

use crate::cells::lenient_number;

const HELP: &str = "if numbers have decimal commas or thousands separators, export the file again with semicolons \
    between its cells; naming the extra cells would then give a wrong frame rate. If not, name every column";

/// A check of the unnamed cells of one file, which takes the rows in order.
pub(crate) struct UnnamedCells<'a> {
    header: &'a Header,
    has_decimal_points: bool,
    /// Whether the first row had a number past the last name. If only a later row does, its cells may have moved.
    are_a_column: Option<bool>,
}

impl<'a> UnnamedCells<'a> {
    pub(crate) fn new(header: &'a Header, text: &str) -> Self {
        let is_decimal = |bytes: &[u8]| bytes[1] == b'.' && bytes[0].is_ascii_digit() && bytes[2].is_ascii_digit();
        Self { header, has_decimal_points: header.body(text).as_bytes().windows(3).any(is_decimal), are_a_column: None }
    }

    /// Refuses a row whose frame time, in the column `time`, may have been moved or cut by a comma.
    pub(crate) fn check(&mut self, row: &Row, time: usize) -> Result<(), ResultsError> {
        let Header { names, width, delimiter, .. } = self.header;
        let unnamed = || row.record.iter().skip(names.len()).map(str::trim).filter(|cell| !cell.is_empty());
        let has_number = unnamed().any(|cell| lenient_number(cell).is_some());
        let are_a_column = *self.are_a_column.get_or_insert(has_number) && self.has_decimal_points;
        let may_be_split = *delimiter == b',' && !are_a_column && !row.cell(time).contains('.');
        let cause = if row.record.len() > *width && unnamed().next().is_some() {
            format!("the row has {} cells, and the header {width}", row.record.len())
        } else if may_be_split && unnamed().any(|cell| lenient_number(cell).is_some_and(|number| number != 0.0)) {
            "the row has a number under no name, which a comma may have split from another".into()
        } else {
            return Ok(());
        };
        Err(row.refuse(cause, HELP))
    }
}
