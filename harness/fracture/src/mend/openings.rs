//! Decides what becomes of each open shell: it is closed, dropped, left to be thickened, or refused.

use super::MeshError;
use super::holes::Holed;
use super::mesh::Mesh;
use super::places::Tally;
use super::repair::Log;
use super::seating::Surroundings;
use super::shells::{Shell, THINNEST};

/// The largest scrap, as a share of the solids' area. More would be missed in a picture.
const SCRAP: f64 = 0.02;
/// The same for all scraps together: a tree's leaves are each tiny, but they are not stray.
const ALL_SCRAPS: f64 = 0.05;

/// Leaves only closed shells that have a volume and, if there is a thickness, sheets that have an area.
pub(super) fn settle(mesh: &mut Mesh, shells: Vec<Shell>, has_thickness: bool, log: &mut Log) -> Result<(), MeshError> {
    let mut flat = Tally::default();
    let examine = |mut shell: Shell| {
        if shell.is_flat() && shell.open_edges(mesh).next().is_none() {
            flat.add(shell.bounds.centre(), shell.area);
            shell = shell.unfold(mesh, log);
        }
        Holed::new(mesh, shell)
    };
    let mut shells: Vec<Holed> = shells.into_iter().map(examine).collect();
    if !has_thickness {
        find_seats(mesh, &mut shells);
    }
    let sheets = drop_scraps(mesh, &shells, has_thickness, log);
    let solids: Vec<&Holed> = shells.iter().filter(|shell| shell.is_closable(has_thickness)).collect();

    if solids.is_empty() && sheets.is_empty() {
        return Err(MeshError::NoVolume { places: Vec::new() });
    }
    let is_all_flat = solids.is_empty() && sheets.len() <= flat.count;
    if (is_all_flat && !has_thickness) || sheets.iter().any(|sheet| sheet.holes.is_empty()) {
        return Err(MeshError::NoVolume { places: flat.places() });
    }
    if !has_thickness && !sheets.is_empty() {
        return Err(not_closed(&sheets));
    }
    for hole in solids.iter().flat_map(|solid| &solid.holes) {
        let tally = if hole.is_seated { &mut log.seated_rims } else { &mut log.holes };
        tally.add(hole.rim.bounds().centre(), hole.area);
        hole.rim.close(mesh, &hole.cap);
    }
    Ok(())
}

fn find_seats(mesh: &Mesh, shells: &mut [Holed]) {
    let around = Surroundings::new(mesh, shells, |shell| shell.encloses);
    let mut seated = Vec::new();
    for (number, shell) in shells.iter().enumerate().filter(|(_, shell)| shell.encloses && !shell.is_closable(false)) {
        let holes = shell.holes.iter().enumerate().filter(|(_, hole)| around.seats(number, hole));
        seated.extend(holes.map(|(hole, _)| (number, hole)));
    }
    for (shell, hole) in seated {
        shells[shell].holes[hole].is_seated = true;
    }
}

/// Returns the sheets that are left.
fn drop_scraps<'a>(mesh: &mut Mesh, shells: &'a [Holed], has_thickness: bool, log: &mut Log) -> Vec<&'a Holed> {
    let (solids, sheets): (Vec<&Holed>, Vec<&Holed>) =
        shells.iter().partition(|shell| shell.is_closable(has_thickness));
    let area = |shells: &[&Holed]| shells.iter().map(|holed| holed.shell.area).sum::<f64>();
    let around = Surroundings::new(mesh, shells, |shell| shell.is_closable(has_thickness));
    let (mut scraps, sheets): (Vec<&Holed>, Vec<&Holed>) = sheets.into_iter().partition(|sheet| {
        sheet.shell.area <= THINNEST * sheet.shell.bounds.diagonal().powi(2) || (!has_thickness && around.hides(sheet))
    });
    // A thickness is the way to keep a small sheet, so then only a loose triangle is stray.
    let largest = SCRAP * area(&solids);
    let (tiny, mut sheets): (Vec<&Holed>, Vec<&Holed>) = sheets.into_iter().partition(|sheet| {
        sheet.shell.area <= largest && (!has_thickness || sheet.shell.faces.len() == 1 || sheet.holes.is_empty())
    });
    if area(&tiny) <= ALL_SCRAPS * area(&solids) { &mut scraps } else { &mut sheets }.extend(tiny);
    for Holed { shell, .. } in scraps {
        log.scraps.add(shell.bounds.centre(), shell.area);
        shell.discard(mesh);
    }
    sheets
}

fn not_closed(sheets: &[&Holed]) -> MeshError {
    let (mut rims, mut edges) = (Tally::default(), 0);
    for hole in sheets.iter().flat_map(|sheet| &sheet.holes) {
        rims.add(hole.rim.bounds().centre(), hole.rim.length);
        edges += hole.rim.points.len();
    }
    MeshError::Open { edges, holes: rims.count, places: rims.places() }
}
