//! The cells of a box, against Voro++.

use std::path::Path;
use std::process::Command;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use shatterbench_fracture::{Cell, DVec3, voronoi_cells_3d};

use crate::driver::{Cold, Driver};
use crate::ours::{UNIT_CUBE, cells};
use crate::rounds::{Contender, Timing, interleave};
use crate::table::{Target, median, print_head, print_row};
use crate::{Result, Setup, serve};

const SITE_COUNTS: [usize; 2] = [100, 1000];
/// Each mode of Voro++, by its name in the driver and in the table. Our side finds the neighbours in both.
const MODES: [(&str, &str); 2] = [("neighbours", "with neighbours"), ("plain", "Voro++ without neighbours")];
/// The numbers of blocks to add to each side of the grid that Voro++ recommends. That grid itself comes first.
const EXTRA_BLOCKS: [i32; 6] = [0, -2, -1, 1, 2, 3];
/// The largest relative difference allowed between the two volumes of a cell. Voro++ takes a corner within about 1e-11
/// of a plane to be on it.
const MAX_VOLUME_DIFFERENCE: f64 = 1e-8;
const TARGET: Target = Target::AtLeast(1.0);

pub(crate) fn compare(setup: &Setup) -> Result<()> {
    print_head("Corners, neighbours and volumes of the cells of a box", "Ours", "Voro++");
    let mut worst = 0.0;
    for count in SITE_COUNTS {
        worst = compare_at(setup, count)?.max(worst);
    }
    println!("\nEvery cell has the same volume on both sides, to a relative {worst:.1e}.");
    Ok(())
}

/// Prints the rows for `count` sites, and returns the largest relative difference in a cell's volume.
fn compare_at(setup: &Setup, count: usize) -> Result<f64> {
    let file = setup.built.join(format!("sites-{count}.txt"));
    let sites = write_sites(&file, count)?;
    let volumes: Vec<f64> = voronoi_cells_3d(&UNIT_CUBE, &sites)?.iter().flatten().map(Cell::volume).collect();

    let theirs = |mode: &str, extra: i32| {
        let mut command = Command::new(setup.built.join("voro"));
        command.arg(&file).args([mode, &extra.to_string()]);
        command
    };
    let mut contenders = vec![cells(&sites)];
    let mut worst = 0.0;
    for (mode, _) in MODES {
        for extra in EXTRA_BLOCKS {
            let mut driver = Driver::start(&mut theirs(mode, extra))?;
            worst = volume_difference(&volumes, &driver.ask(0)?)?.max(worst);
            contenders.push(Box::new(driver));
        }
    }

    let timings = interleave(&mut contenders, setup.rounds)?;
    for ((mode, label), grids) in MODES.into_iter().zip(timings[1..].chunks(EXTRA_BLOCKS.len())) {
        let (best, extra) = quickest(grids);
        print_row(&format!("{count} sites, {label}, recommended grid, warm"), &timings[0], &grids[0], TARGET);
        let case = format!("{count} sites, {label}, best grid ({extra:+} blocks a side)");
        print_row(&format!("{case}, warm"), &timings[0], best, TARGET);

        let mut ours = serve::command()?;
        ours.arg(&file);
        let mut cold: [Box<dyn Contender>; 2] = [Box::new(Cold(ours)), Box::new(Cold(theirs(mode, extra)))];
        let cold = interleave(&mut cold, setup.rounds)?;
        print_row(&format!("{case}, cold"), &cold[0], &cold[1], TARGET);
    }
    Ok(worst)
}

/// Writes random sites to a file, and returns them. Rust prints enough digits to read each number back exactly, so both
/// sides get the same sites.
fn write_sites(file: &Path, count: usize) -> Result<Vec<DVec3>> {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    let sites: Vec<DVec3> = (0..count).map(|_| DVec3::from_array(random.random())).collect();
    std::fs::write(file, sites.iter().map(|site| format!("{} {} {}\n", site.x, site.y, site.z)).collect::<String>())?;
    Ok(sites)
}

fn volume_difference(ours: &[f64], theirs: &[f64]) -> Result<f64> {
    if ours.len() != theirs.len() {
        return Err(format!("we make {} cells, and Voro++ {}", ours.len(), theirs.len()).into());
    }
    ours.iter().zip(theirs).try_fold(0.0, |worst, (ours, theirs)| match (theirs / ours - 1.0).abs() {
        difference @ ..=MAX_VOLUME_DIFFERENCE => Ok(difference.max(worst)),
        _ => Err(format!("a cell's volume is {ours} here, and {theirs} in Voro++").into()),
    })
}

fn quickest(grids: &[Timing]) -> (&Timing, i32) {
    let by_time =
        |a: &(&Timing, i32), b: &(&Timing, i32)| median(&a.0.milliseconds).total_cmp(&median(&b.0.milliseconds));
    grids.iter().zip(EXTRA_BLOCKS).min_by(by_time).expect("there are grids")
}
