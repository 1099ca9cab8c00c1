//! The cells of a capture that hold numbers, perhaps with a unit after them.

use shatterbench_results::ResultsError;
use shatterbench_results::sheet::{Row, key};

use crate::units::Unit;

/// How tools and spreadsheets write a value that they do not have.
const NOT_AVAILABLE: [&str; 7] = ["", "NA", "N/A", "#N/A", "NaN", "null", "-"];

pub(crate) fn is_not_available(cell: &str) -> bool {
    NOT_AVAILABLE.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Splits a cell such as `9,6 ms` into its number and the word after it.
fn quantity(cell: &str) -> Option<(f64, &str)> {
    let number = cell.trim_end_matches(|c: char| c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER);
    let word = &cell[number.len()..];
    let value: f64 = number.trim_end().parse().or_else(|_| number.trim_end().replace(',', ".").parse()).ok()?;
    value.is_finite().then_some((value, word))
}

/// Parses a cell's number and ignores its unit. Any other text gives `None`, for columns where that is no error.
pub(crate) fn lenient_number(cell: &str) -> Option<f64> {
    quantity(cell).map(|(value, _)| value)
}

/// Parses a whole number, to which a spreadsheet may have added thousands separators or zeros as decimals.
pub(crate) fn frame_number(cell: &str) -> Option<u32> {
    let whole = match cell.rsplit_once(['.', ',']) {
        Some((whole, decimals)) if decimals.len() != 3 => decimals.bytes().all(|it| it == b'0').then_some(whole)?,
        _ => cell,
    };
    whole.replace(['.', ',', ' ', '\''], "").parse().ok()
}

/// A parser for the frame-time cells of one file, which have to agree in their decimal mark.
pub(crate) struct TimeCells {
    /// The unit of the parsed values: the first that the header, a row of units or a cell gave.
    pub unit: Option<Unit>,
    decimal_mark: Option<char>,
    /// Whether a cell without a unit was read while no unit was known.
    has_bare_cells: bool,
}

impl TimeCells {
    pub(crate) fn new(unit: Option<Unit>) -> Self {
        Self { unit, decimal_mark: None, has_bare_cells: false }
    }

    /// Takes the unit from a cell that holds nothing else, as in `(ms)`. Returns whether the cell was such a one.
    pub(crate) fn read_unit(&mut self, row: &Row, column: usize) -> Result<bool, ResultsError> {
        let Some(unit) = Unit::named(&key(row.cell(column))) else { return Ok(false) };
        let stated = *self.unit.get_or_insert(unit);
        if stated != unit {
            let cause = format!("the row of units says {}, and the column's name says {}", unit.name, stated.name);
            return Err(row.refuse(cause, "correct the one that is wrong"));
        }
        Ok(true)
    }

    /// Parses a time, converted to `self.unit`. Returns `None` for a cell that is marked as not available.
    pub(crate) fn read(&mut self, row: &Row, column: usize) -> Result<Option<f64>, ResultsError> {
        let cell = row.cell(column);
        if is_not_available(cell) {
            return Ok(None);
        }
        // Beside 16.7, the cell 1,200 is a long hitch and not a short frame.
        if let Some(mark) = cell.chars().rfind(|c| matches!(c, '.' | ','))
            && *self.decimal_mark.get_or_insert(mark) != mark
        {
            return Err(row.wrong(column, "a number with the decimal mark of the rows above"));
        }
        match quantity(cell) {
            None => Err(row.wrong(column, "a number")),
            Some((time, _)) if time < 0.0 => Err(row.wrong(column, "a time of 0 or more")),
            Some((time, "")) => {
                self.has_bare_cells |= self.unit.is_none() && time > 0.0;
                Ok(Some(time))
            }
            Some((time, word)) => {
                let unit = Unit::named(&key(word)).ok_or_else(|| row.wrong(column, "a time in s, ms, us or ns"))?;
                if self.has_bare_cells && self.unit.is_none() && unit != Unit::MILLISECONDS {
                    let cause = format!("this frame time is in {}, and those above have no unit", unit.name);
                    return Err(row.refuse(cause, "write the unit in every cell, or in the column's name"));
                }
                Ok(Some(time * (unit.ms / self.unit.get_or_insert(unit).ms)))
            }
        }
    }
}
