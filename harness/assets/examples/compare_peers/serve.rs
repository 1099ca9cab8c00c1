//! Our side as a driver, so that it can be started afresh as a peer's is.

use std::process::Command;

use shatterbench_assets::Asset;
use shatterbench_fracture::DVec3;

use crate::Result;
use crate::ours::{Method, cells};
use crate::rounds::{Batch, Contender};

pub(crate) const FLAG: &str = "--serve";

/// Returns the command that starts this program as a driver. The caller adds a file of sites, or a mesh, a method and a
/// number of pieces.
pub(crate) fn command() -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(FLAG);
    Ok(command)
}

pub(crate) fn serve(arguments: &[String]) -> Result<()> {
    match arguments {
        [file] => {
            let text = std::fs::read_to_string(file)?;
            let numbers = text.split_whitespace().map(str::parse).collect::<std::result::Result<Vec<f64>, _>>()?;
            answer(cells(&numbers.chunks_exact(3).map(DVec3::from_slice).collect::<Vec<_>>()))
        }
        [mesh, method, pieces] => {
            let method = if method == Method::Slice.name() { Method::Slice } else { Method::Voronoi };
            answer(method.fracture(&Asset::load(mesh, Default::default())?.solid, pieces.parse()?))
        }
        _ => Err(format!("{FLAG} takes SITES, or MESH METHOD PIECES").into()),
    }
}

fn answer(mut ours: Box<dyn Contender + '_>) -> Result<()> {
    std::io::stdin().lines().try_for_each(|line| {
        let Batch { seconds, pieces } = ours.time(line?.parse()?)?;
        println!("{seconds} {pieces}");
        Ok(())
    })
}
