//! A method written outside the harness, and measured beside ours:
//! `cargo run --release --example own_method -- run --method prefab --method voronoi --method even`

use std::sync::Arc;

use shatterbench::bevy::prelude::Result;
use shatterbench::fracture::sites;
use shatterbench::{Abilities, Breakable, Impact, Method, Piece};

struct Even;

impl Method for Even {
    fn name(&self) -> &str {
        "even"
    }

    fn description(&self) -> &str {
        "Cells of even size, made at the hit"
    }

    fn abilities(&self) -> Abilities {
        let mut abilities = Abilities::default();
        abilities.fractures_at_hit = true;
        abilities
    }

    fn fracture(&self, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        let sites = sites::even(object.pane().outline(), object.piece_count(), impact.seed)?;
        Ok(Piece::of_panes(object, object.pane().fracture(&sites)?))
    }
}

fn main() -> std::process::ExitCode {
    let mut methods = shatterbench::built_in_methods();
    methods.push(Arc::new(Even));
    shatterbench::main(methods)
}
