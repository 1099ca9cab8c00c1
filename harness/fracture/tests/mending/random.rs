use glam::DVec3;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::shapes::*;
use crate::*;

fn cell(index: u32) -> DVec3 {
    DVec3::from([index % 3, index / 3 % 3, index / 9].map(f64::from))
}

#[test]
fn heaps_of_cubes_come_apart_in_any_order_and_winding() {
    for seed in 0..120 {
        let mut random = Pcg64::seed_from_u64(seed);
        let cells: Vec<u32> = (0..27).filter(|_| seed < 8 || random.random_bool(0.7)).collect();
        let cube = |&index: &u32| block_with(cell(index), DVec3::ONE, seed % 2 == 1);
        let mut triangles = exported(&cells.iter().flat_map(cube).collect::<Triangles>());
        triangles.shuffle(&mut random);
        let turned = [0, triangles.len(), 5, triangles.len() / 2][seed as usize / 2 % 4];
        triangles[..turned].iter_mut().for_each(|triangle| triangle.reverse());
        println!("seed {seed}");
        assert_volumes_within(&mend(&triangles).0, &vec![1.0; cells.len()], 1e-5);
    }
}

#[test]
fn any_triangles_give_closed_parts_or_an_error_and_the_same_each_time() {
    let mut solids = 0;
    for seed in 0..600 {
        let mut random = Pcg64::seed_from_u64(seed);
        let mut triangles = Triangles::new();
        for _ in 0..random.random_range(0..6) {
            triangles.extend(block_with(
                cell(random.random_range(0..27)),
                cell(random.random_range(13..27)),
                seed % 3 == 0,
            ));
        }
        triangles.retain(|_| random.random_bool(0.95));
        for _ in 0..random.random_range(0..[3, 40][seed as usize % 2]) {
            triangles.push([(); 3].map(|()| cell(random.random_range(0..27))));
        }
        println!("seed {seed}");
        for thickness in [None, Some(0.05)] {
            let run = || mend_surfaces(vec![soup(&triangles)], thickness);
            if let Ok((solid, repairs)) = run() {
                assert!(solid.split_parts().iter().all(|part| part.volume() > 0.0));
                if seed % 10 < 2 {
                    assert_eq!(
                        run().map(|(again, repairs)| (again.surfaces(), repairs)),
                        Ok((solid.surfaces(), repairs))
                    );
                }
                solids += 1;
            }
        }
    }
    assert!(solids > 1100, "only {solids} were solids");
}
