//! Whole fractures, against three-pinata.

use std::process::Command;

use shatterbench_assets::Asset;

use crate::driver::{Cold, Driver};
use crate::ours::Method;
use crate::rounds::interleave;
use crate::table::{Target, print_head, print_row};
use crate::{Result, Setup, serve};

const CASES: [(&str, Method, usize, Target); 3] = [
    ("GlassPanel.obj", Method::Voronoi, 15, Target::AtLeast(50.0)),
    ("spot.obj", Method::Voronoi, 50, Target::AtLeast(50.0)),
    ("spot.obj", Method::Slice, 50, Target::AtLeast(10.0)),
];

pub(crate) fn compare(setup: &Setup) -> Result<()> {
    print_head("Whole fractures", "Ours", "three-pinata");
    for (mesh, method, pieces, target) in CASES {
        let file = setup.meshes.join(mesh);
        let solid = Asset::load(&file, Default::default())?.solid;
        let (mut ours, mut theirs) = (serve::command()?, Command::new("node"));
        theirs.arg(setup.built.join("pinata.js"));
        for command in [&mut ours, &mut theirs] {
            command.arg(&file).args([method.name(), &pieces.to_string()]);
        }
        let warm = [method.fracture(&solid, pieces), Box::new(Driver::start(&mut theirs)?)];
        for (state, mut contenders) in [("warm", warm), ("cold", [Box::new(Cold(ours)), Box::new(Cold(theirs))])] {
            let timings = interleave(&mut contenders, setup.rounds)?;
            print_row(
                &format!("{mesh}, {}, {pieces} pieces, {state}", method.name()),
                &timings[0],
                &timings[1],
                target,
            );
        }
    }
    Ok(())
}
