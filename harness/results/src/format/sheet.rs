//! CSV as shatterbench writes it, as spreadsheets save it again, and as other tools capture it.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use csv::StringRecord;

use crate::ResultsError;

/// The number of lines that are searched for the header, which may follow titles and blank rows.
const HEADER_SEARCH_LINES: usize = 100;
/// The longest header line. It has room for far more than the thousands of statistics that Unreal can write.
const MAX_HEADER_BYTES: usize = 1 << 19;
/// The first characters that make a spreadsheet treat a cell as a formula, and the apostrophe that escapes them.
const FORMULA_STARTS: [char; 5] = ['=', '+', '-', '@', '\''];

/// Escapes a user's text, so that a spreadsheet will not take it for a formula.
pub(crate) fn text_cell(text: &str) -> String {
    if text.starts_with(FORMULA_STARTS) { format!("'{text}") } else { text.into() }
}

/// Formats a number, or returns an empty cell if it is missing or not finite.
pub(crate) fn number_cell(value: Option<f64>, decimals: usize) -> String {
    value.filter(|value| value.is_finite()).map(|value| format!("{value:.decimals$}")).unwrap_or_default()
}

pub(crate) fn to_csv<R: IntoIterator<Item: AsRef<[u8]>>>(
    rows: impl IntoIterator<Item = R>,
) -> std::io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row)?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// One row of data, whose cells are asked for by their place in the list of wanted columns.
pub struct Row<'a> {
    path: &'a Path,
    /// The line of the file on which the row starts, from 1.
    pub line: u64,
    columns: &'a [&'a str],
    positions: &'a [usize],
    /// Every cell of the row, including those in columns that were not asked for.
    pub record: &'a StringRecord,
    /// Whether this is the last row and has no line end, so that it may have been truncated.
    pub lacks_line_end: bool,
}

impl Row<'_> {
    /// Returns the text of a wanted column, trimmed.
    pub fn cell(&self, column: usize) -> &str {
        self.record.get(self.positions[column]).unwrap_or_default().trim()
    }

    pub(crate) fn error(&self, cause: impl Into<String>) -> ResultsError {
        ResultsError::damaged(self.path, Some(self.line), cause)
    }

    /// Makes an error that names this row's file and line.
    pub fn refuse(&self, cause: impl Into<String>, help: &str) -> ResultsError {
        let place = format!("{}:{}", self.path.display(), self.line);
        ResultsError::Invalid { place, cause: cause.into(), help: help.into() }
    }

    /// Makes an error that quotes a cell, and says what it should have been.
    pub fn wrong(&self, column: usize, expected: &str) -> ResultsError {
        let shown: String = self.cell(column).chars().take(40).collect();
        self.error(format!("`{}` is {shown:?}, not {expected}", self.columns[column]))
    }

    /// Undoes [`text_cell`], whether or not a spreadsheet has dropped the apostrophe.
    pub(crate) fn text(&self, column: usize) -> &str {
        let cell = self.cell(column);
        cell.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(cell)
    }

    /// Parses a finite number. A comma is read as a decimal comma, because we write no thousands separators.
    pub(crate) fn number(&self, column: usize) -> Result<Option<f64>, ResultsError> {
        let cell = self.cell(column);
        if cell.is_empty() {
            return Ok(None);
        }
        let cell = if cell.contains(',') { Cow::Owned(cell.replace(',', ".")) } else { Cow::Borrowed(cell) };
        cell.parse()
            .ok()
            .filter(|value: &f64| value.is_finite())
            .map(Some)
            .ok_or_else(|| self.wrong(column, "a number"))
    }

    pub(crate) fn count(&self, column: usize) -> Result<Option<u32>, ResultsError> {
        // "1,000" is a thousand or one, and nothing in the file says which.
        let looks_grouped = self.cell(column).rsplit_once([',', '.']).is_some_and(|(_, tail)| tail.len() == 3);
        match self.number(column)? {
            Some(value) if looks_grouped || f64::from(value as u32) != value => {
                Err(self.wrong(column, "a whole number without separators"))
            }
            value => Ok(value.map(|value| value as u32)),
        }
    }

    pub(crate) fn required<T>(
        &self,
        column: usize,
        read: impl Fn(&Self, usize) -> Result<Option<T>, ResultsError>,
    ) -> Result<T, ResultsError> {
        read(self, column)?.ok_or_else(|| self.error(format!("`{}` is empty", self.columns[column])))
    }
}

/// Visits each row that is not blank. Columns are matched by name, in any order and letter case. The header must
/// have the first `required` of them.
pub(crate) fn for_each_row(
    path: &Path,
    text: &str,
    columns: &[&str],
    required: usize,
    visit: impl FnMut(&Row) -> Result<(), ResultsError>,
) -> Result<(), ResultsError> {
    let mut fewest_absent = columns[..required].to_vec();
    for header in possible_headers(text) {
        let absent: Vec<&str> = columns[..required].iter().copied().filter(|column| !header.has(column)).collect();
        if absent.is_empty() {
            return header.for_each_row(path, text, columns, visit);
        }
        if absent.len() < fewest_absent.len() {
            fewest_absent = absent;
        }
    }
    Err(ResultsError::damaged(path, None, format!("the header has no column `{}`", fewest_absent.join("`, `"))))
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes())
}

/// Normalises a name by dropping its letter case, spaces and punctuation: `Frame Time (µs)` becomes `frametimeus`.
pub fn key(name: &str) -> String {
    // Excel's code page spells µ with a byte that is not UTF-8. Dropping it would turn microseconds into seconds.
    let name = name.to_lowercase().replace(['µ', 'μ'], "u").replace("\u{fffd}s", "us");
    name.chars().filter(|c| c.is_alphanumeric() || matches!(c, '#' | '%')).collect()
}

/// A possible header: one of a file's first lines, split at one delimiter.
#[derive(Clone)]
pub struct Header {
    /// The character between the cells.
    pub delimiter: u8,
    /// The header's line in the file, from 1.
    pub line: u64,
    /// The column names: the text of each cell in the header's line. Empty cells at the line's end are left out.
    pub names: Vec<String>,
    /// The [`key`] of each name.
    pub keys: Vec<String>,
    /// The number of cells in the header's line, including the empty ones at its end.
    pub width: usize,
    /// The byte offset in the text at which the rows start.
    end: usize,
}

/// Returns each of the first lines, split at each delimiter. The comma is tried last, because in a file of one column
/// it can only be a decimal comma.
pub fn possible_headers(text: &str) -> impl Iterator<Item = Header> {
    let (mut line, mut end) = (1, 0);
    // The limit is doubled, because a CRLF splits the text twice.
    text.split_inclusive(['\r', '\n']).take(2 * HEADER_SEARCH_LINES).flat_map(move |cells| {
        let place = (line, end + cells.len());
        line += line_ends(text, end..place.1);
        end = place.1;
        b";\t|,".iter().filter(move |_| cells.len() <= MAX_HEADER_BYTES).filter_map(move |&delimiter| {
            let mut names = split_line(cells, delimiter)?;
            // A single name that ends in another delimiter should be split at that delimiter instead.
            if names.len() == 1 && cells.trim_end_matches([' ', '\r', '\n']).ends_with([';', '\t', '|', ',']) {
                return None;
            }
            let width = names.len();
            names.truncate(names.iter().rposition(|name| !name.is_empty())? + 1);
            let keys = names.iter().map(|name| key(name)).collect();
            Some(Header { delimiter, line: place.0, names, keys, width, end: place.1 })
        })
    })
}

/// Splits a line into trimmed cells. A CSV reader is slow to create, so only a line with a quotation mark gets one.
fn split_line(line: &str, delimiter: u8) -> Option<Vec<String>> {
    if !line.contains('"') {
        return Some(line.split(char::from(delimiter)).map(|cell| cell.trim().into()).collect());
    }
    Some(reader(line, delimiter).into_records().next()?.ok()?.iter().map(|cell| cell.trim().into()).collect())
}

/// Counts each LF, and each CR that no LF follows.
fn line_ends(text: &str, range: Range<usize>) -> u64 {
    let (bytes, part) = (text.as_bytes(), &text[range.clone()]);
    let lone = part.match_indices('\r').filter(|(at, _)| bytes.get(range.start + at + 1) != Some(&b'\n'));
    (part.matches('\n').count() + lone.count()) as u64
}

impl Header {
    /// Returns the index of the first column with the [`key`] of this name.
    pub fn position(&self, column: &str) -> Option<usize> {
        let wanted = key(column);
        self.keys.iter().position(|key| *key == wanted)
    }

    /// Returns whether a column has this name.
    pub fn has(&self, column: &str) -> bool {
        self.position(column).is_some()
    }

    /// Returns whether exactly one column has this name.
    pub fn has_one(&self, column: &str) -> bool {
        self.position(column).is_some_and(|position| !self.keys[position + 1..].contains(&self.keys[position]))
    }

    /// Returns the text below the header.
    pub fn body<'a>(&self, text: &'a str) -> &'a str {
        &text[self.end..]
    }

    /// Visits each row below the header that is not blank. A column that the header lacks has empty cells.
    pub fn for_each_row(
        &self,
        path: &Path,
        text: &str,
        columns: &[&str],
        mut visit: impl FnMut(&Row) -> Result<(), ResultsError>,
    ) -> Result<(), ResultsError> {
        let positions: Vec<usize> = columns.iter().map(|column| self.position(column).unwrap_or(usize::MAX)).collect();
        for (column, &position) in columns.iter().zip(&positions) {
            if self.keys.get(position).is_some_and(|key| self.keys[position + 1..].contains(key)) {
                return Err(ResultsError::damaged(path, Some(self.line), format!("two columns are named `{column}`")));
            }
        }
        let body = self.body(text);
        let mut reader = reader(body, self.delimiter);
        let mut record = StringRecord::new();
        let (mut line, mut counted_to) = (self.line, self.end - 1);
        while reader.read_record(&mut record).map_err(|error| ResultsError::damaged(path, None, error.to_string()))? {
            // The reader's position points at any blank lines, and the `\n` of a CRLF, before the row. Those are
            // skipped.
            let from = record.position().map_or(0, |position| position.byte() as usize);
            let start = text.len() - body[from..].trim_start_matches(['\r', '\n']).len();
            line += line_ends(text, counted_to..start);
            counted_to = start;
            if record.iter().any(|cell| !cell.trim().is_empty()) {
                let lacks_line_end = reader.position().byte() as usize == body.len() && !body.ends_with(['\r', '\n']);
                visit(&Row { path, line, columns, positions: &positions, record: &record, lacks_line_end })?;
            }
        }
        Ok(())
    }
}
