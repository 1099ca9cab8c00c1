//! A CSV file that grows by whole runs: rows are appended, and then committed or rolled back.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;

use crate::ResultsError;
use crate::format::folder::read_bytes;
use crate::format::sheet::to_csv;

#[derive(Debug)]
pub(crate) struct CsvFile {
    path: PathBuf,
    file: File,
    committed_bytes: u64,
    pending_bytes: u64,
}

impl CsvFile {
    pub(crate) fn create(path: PathBuf, columns: &[&str]) -> Result<Self, ResultsError> {
        // Creating the file fails if it exists, so only one of two racing jobs gets past this.
        let file = File::create_new(&path).map_err(ResultsError::io("create", &path))?;
        let mut csv = Self { path, file, committed_bytes: 0, pending_bytes: 0 };
        csv.append([columns])?;
        csv.sync()?;
        csv.commit();
        Ok(csv)
    }

    /// Opens a file to append to, after checking that it starts with the header and the rows of `runs`. Each run is
    /// given as its number and its count of rows. Any later rows count as uncommitted.
    pub(crate) fn reopen(
        path: PathBuf,
        columns: &[&str],
        runs: impl Iterator<Item = (u32, usize)>,
    ) -> Result<Self, ResultsError> {
        let bytes = read_bytes(&path)?;
        let mut reader = csv::Reader::from_reader(&bytes[..]);
        let run_column = columns.iter().position(|name| *name == "run").unwrap_or_default();
        let mut row = csv::StringRecord::new();
        let is_as_written = reader.headers().is_ok_and(|header| header == columns)
            && runs
                .flat_map(|(run, rows)| std::iter::repeat_n(run, rows))
                .all(|run| reader.read_record(&mut row).unwrap_or(false) && row[run_column].parse() == Ok(run));
        let committed_bytes = reader.position().byte();
        if !is_as_written || !bytes[..committed_bytes as usize].ends_with(b"\n") {
            let cause = "has been saved by another program, so no run can be added to it";
            return Err(ResultsError::invalid(&path, cause, "restore the file, or record into a new folder"));
        }
        let file = File::options().write(true).open(&path).map_err(ResultsError::io("open", &path))?;
        Ok(Self { path, file, committed_bytes, pending_bytes: 0 })
    }

    pub(crate) fn append<R: IntoIterator<Item: AsRef<[u8]>>>(
        &mut self,
        rows: impl IntoIterator<Item = R>,
    ) -> Result<(), ResultsError> {
        let written = to_csv(rows).and_then(|bytes| {
            self.file.seek(SeekFrom::Start(self.committed_bytes + self.pending_bytes))?;
            self.pending_bytes += bytes.len() as u64;
            self.file.write_all(&bytes)
        });
        written.map_err(ResultsError::io("write", &self.path))
    }

    /// Flushes the file to disk. This also keeps the system from flushing it in the middle of the next run.
    pub(crate) fn sync(&self) -> Result<(), ResultsError> {
        self.file.sync_data().map_err(ResultsError::io("write", &self.path))
    }

    pub(crate) fn commit(&mut self) {
        self.committed_bytes += std::mem::take(&mut self.pending_bytes);
    }

    pub(crate) fn roll_back(&mut self) {
        self.pending_bytes = 0;
        // If truncating fails too, the reader still skips the rows, because run.json lists their run as missing.
        let _ = self.file.set_len(self.committed_bytes);
    }
}
