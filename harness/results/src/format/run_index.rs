//! Finds a row's run in the manifest, even if a spreadsheet has changed the spelling of its names.

use std::collections::HashMap;

use crate::{Manifest, RunId};

/// The normalisations under which a name is looked up, in order. The first ignores letter case. The second also drops
/// the letters beyond ASCII, which a code page may have lost.
const SPELLINGS: [fn(&str) -> String; 2] =
    [str::to_lowercase, |name| name.chars().filter(char::is_ascii).collect::<String>().to_lowercase()];

/// What the manifest says of a run.
#[derive(Clone, Copy)]
pub(crate) enum Listed {
    /// A finished run, with its index in the manifest's list.
    Finished(usize),
    Missing,
}

type NormalisedId = ([String; 3], u32);

pub(crate) struct RunIndex<'a> {
    exact: HashMap<&'a RunId, Listed>,
    /// An index for each of [`SPELLINGS`]. An entry is `None` if two runs have that same spelling.
    loose: [HashMap<NormalisedId, Option<Listed>>; 2],
}

fn normalised_id(id: &RunId, spelling: fn(&str) -> String) -> NormalisedId {
    ([&id.case.scene, &id.case.method, &id.case.profile].map(|name| spelling(name)), id.run)
}

impl<'a> RunIndex<'a> {
    pub(crate) fn of(manifest: &'a Manifest) -> Self {
        let missing = manifest.missing.iter().map(|run| (&run.id, Listed::Missing));
        let finished = manifest.runs.iter().enumerate().map(|(index, run)| (&run.id, Listed::Finished(index)));
        let exact: HashMap<&RunId, Listed> = missing.chain(finished).collect();
        let loose = SPELLINGS.map(|spelling| {
            let mut runs = HashMap::new();
            for (id, listed) in &exact {
                runs.entry(normalised_id(id, spelling)).and_modify(|only| *only = None).or_insert(Some(*listed));
            }
            runs
        });
        Self { exact, loose }
    }

    pub(crate) fn find(&self, id: &RunId) -> Option<Listed> {
        let loosely =
            |(runs, spelling): (&HashMap<NormalisedId, Option<Listed>>, _)| *runs.get(&normalised_id(id, spelling))?;
        self.exact.get(id).copied().or_else(|| self.loose.iter().zip(SPELLINGS).find_map(loosely))
    }
}
