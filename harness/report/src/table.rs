//! A table of text that the terminal, Markdown and HTML formats share.

use shatterbench_results::Summary;

use crate::model::{Panel, SceneView};
use crate::words::ABSENT;

/// The columns that [`Table::by_case`] puts first.
const CASE_COLUMNS: [&str; 2] = ["Profile", "Method"];

/// Plain text in rows and columns. Each output format escapes it in its own way.
pub(crate) struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub(crate) fn new(header: &[&str]) -> Self {
        Self { header: header.iter().map(|name| (*name).into()).collect(), rows: Vec::new() }
    }

    /// Builds a table from the rows of each case of a scene, and starts each row with the case's profile and method.
    pub(crate) fn by_case<const N: usize, Rows: IntoIterator<Item = [String; N]>>(
        scene: &SceneView,
        columns: [&str; N],
        rows_of: impl Fn(&Panel, &Summary) -> Rows,
    ) -> Self {
        let mut table = Self::new(&[&CASE_COLUMNS[..], &columns[..]].concat());
        for panel in &scene.panels {
            for summary in &panel.summaries {
                let names = [panel.title(), summary.case.id.method.clone()];
                table.rows.extend(rows_of(panel, summary).into_iter().map(|cells| [&names[..], &cells].concat()));
            }
        }
        table
    }

    /// Appends the columns of another table of the same cases, unless all its figures are absent.
    pub(crate) fn join_if_known(&mut self, other: Self) {
        let figures = |cells: &[String]| cells[CASE_COLUMNS.len()..].to_vec();
        if other.rows.iter().flat_map(|row| figures(row)).any(|cell| cell != ABSENT) {
            self.header.extend(figures(&other.header));
            self.rows.iter_mut().zip(&other.rows).for_each(|(row, more)| row.extend(figures(more)));
        }
    }
}
