//! The unblinded answers, their counts and their tests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Key, Question, Viewer, files, response};
use crate::ResultsError;
use crate::analysis::stats::{Estimate, fisher_test, holm, share_estimate, sign_test};
use crate::format::folder::write_csv;
use crate::format::sheet::{number_cell, text_cell};

/// The participants' answers to one question, and their tests.
#[derive(Debug, Clone)]
pub struct Finding {
    /// The question that was asked.
    pub question: Question,
    /// The number of participants who chose each clip.
    pub chose: [usize; 2],
    /// The number of participants who chose neither. They are left out of the shares and the tests.
    pub no_preference: usize,
    /// The counts of `chose`, split into the participants who saw the first clip as A, and those who saw it as B.
    pub by_order: [[usize; 2]; 2],
    /// The p of the sign test on `chose`.
    pub p: Option<f64>,
    /// `p` with Holm's correction for five questions.
    pub holm_p: Option<f64>,
    /// The p of Fisher's test on `by_order`, which shows whether the order swayed the participants.
    pub order_p: Option<f64>,
    /// `order_p` with Holm's correction for five questions.
    pub order_holm_p: Option<f64>,
}

impl Finding {
    /// Returns one clip's share of the participants who had a preference.
    pub fn share(&self, clip: usize) -> Option<Estimate> {
        share_estimate(self.chose[clip], self.chose[1 - clip])
    }

    /// Returns how many participants chose the clip that they saw as A, and the one that they saw as B.
    pub fn chose_by_letter(&self) -> [usize; 2] {
        let [as_a, as_b] = self.by_order;
        [as_a[0] + as_b[1], as_a[1] + as_b[0]]
    }
}

/// A study's answers, and what became of each file.
#[derive(Debug)]
pub struct Tally {
    /// The study's key.
    pub key: Key,
    /// Each participant once, in the order of their ids.
    pub viewers: Vec<Viewer>,
    /// Files that repeat one that was counted.
    pub copies: Vec<PathBuf>,
    /// Files in the folders that are not named like answers.
    pub passed_over: Vec<PathBuf>,
    /// The reason why each remaining file was not counted.
    pub refused: Vec<ResultsError>,
}

impl Tally {
    /// Reads the key, and answer files or folders of them.
    pub fn read(key_path: &Path, sources: &[PathBuf]) -> Result<Self, ResultsError> {
        let key = Key::read(key_path)?;
        let files::Found { answers, passed_over, unreadable } = files::find(sources, key_path)?;
        let mut tally = Self { key, viewers: Vec::new(), copies: Vec::new(), passed_over, refused: unreadable };
        let mut by_id = BTreeMap::<String, Vec<(PathBuf, Viewer)>>::new();
        for path in answers {
            match response::read(&path, &tally.key) {
                Ok(viewer) => by_id.entry(viewer.id.clone()).or_default().push((path, viewer)),
                Err(error) => tally.refused.push(error),
            }
        }
        by_id.into_values().for_each(|files| tally.add_once(files));
        Ok(tally)
    }

    /// Counts the files of one participant once, or refuses them all if they differ. The page always saves the same
    /// file for a participant, so one of those was edited.
    fn add_once(&mut self, files: Vec<(PathBuf, Viewer)>) {
        let Some(unlike) = files.iter().find(|(_, viewer)| *viewer != files[0].1) else {
            self.viewers.push(files[0].1.clone());
            return self.copies.extend(files.into_iter().skip(1).map(|(path, _)| path));
        };
        self.refused.extend(files.iter().map(|(path, viewer)| {
            let other = if *viewer == files[0].1 { &unlike.0 } else { &files[0].0 };
            let cause = format!("is from the same viewer as {}, but its answers differ", other.display());
            ResultsError::invalid(path, cause, "one was changed after it was saved; keep only the original")
        }));
    }

    /// Returns the finding for each of [`Question::ALL`].
    pub fn findings(&self) -> [Finding; 5] {
        let mut counts = [[[0; 2]; 2]; 5];
        for viewer in &self.viewers {
            for (by_order, choice) in counts.iter_mut().zip(viewer.choices) {
                choice.into_iter().for_each(|clip| by_order[viewer.shown_as_a][clip] += 1);
            }
        }
        let totals = counts.map(|[as_a, as_b]| [as_a[0] + as_b[0], as_a[1] + as_b[1]]);
        let (p, order_p) = (totals.map(|[first, second]| sign_test(first, second)), counts.map(fisher_test));
        let (holm_p, order_holm_p) = (holm(&p), holm(&order_p));
        std::array::from_fn(|index| Finding {
            question: Question::ALL[index],
            chose: totals[index],
            no_preference: self.viewers.len() - totals[index].iter().sum::<usize>(),
            by_order: counts[index],
            p: p[index],
            holm_p: holm_p[index],
            order_p: order_p[index],
            order_holm_p: order_holm_p[index],
        })
    }

    /// Writes tally.csv, with a row for each question, and viewers.csv, with one for each participant.
    pub fn write_csv(&self, folder: &Path) -> Result<(), ResultsError> {
        let columns = "question,first,second,chose_first,chose_second,no_preference,first_share,first_share_low,\
                       first_share_high,p,holm_p,chose_a,chose_b,order_p,order_holm_p";
        let name = |clip: usize| text_cell(&self.key.names[clip]);
        let p_cell = |p: Option<f64>| p.map(|p| format!("{p:.5e}")).unwrap_or_default();
        let rows = self.findings().map(|finding| {
            let mut cells = vec![finding.question.name().into(), name(0), name(1)];
            cells.extend([finding.chose[0], finding.chose[1], finding.no_preference].map(|count| count.to_string()));
            let share = finding.share(0);
            let shares = [share.map(|share| share.value), share.map(Estimate::low), share.map(Estimate::high)];
            cells.extend(shares.map(|share| number_cell(share, 6)));
            cells.extend([finding.p, finding.holm_p].map(p_cell));
            cells.extend(finding.chose_by_letter().map(|count| count.to_string()));
            cells.extend([finding.order_p, finding.order_holm_p].map(p_cell));
            cells
        });
        write_csv(&folder.join("tally.csv"), &columns.split(',').collect::<Vec<_>>(), rows)?;

        let columns = [&["viewer", "shown_as_a"], &Question::ALL.map(Question::name)[..], &["comment"]].concat();
        let rows = self.viewers.iter().map(|viewer| {
            let mut cells = vec![viewer.id.clone(), name(viewer.shown_as_a)];
            cells.extend(viewer.choices.map(|choice| choice.map(name).unwrap_or_default()));
            cells.push(text_cell(&viewer.comment));
            cells
        });
        write_csv(&folder.join("viewers.csv"), &columns, rows)
    }
}
