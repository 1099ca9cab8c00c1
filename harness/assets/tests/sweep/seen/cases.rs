//! Seeded models of each kind that mending could turn into another object.

use std::ops::Range;

use glam::dvec3;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg as Random;
use shatterbench_fracture::DVec3;

use super::shapes::*;

#[derive(Default)]
pub(super) struct Case {
    /// The parts that a player sees, each of which becomes a surface.
    pub parts: Vec<Triangles>,
    /// A toon outline, which is to be left out.
    pub outline: Triangles,
    pub volume: Range<f64>,
    /// Points inside the model where a player may stand.
    pub eyes: Vec<DVec3>,
    /// Whether the model is all sheets, so that no point of its solid may lie farther from them than their thickness.
    pub is_sheet: bool,
}

/// A function that builds a case. Its second argument picks one of the case's forms.
pub(super) type Generator = fn(&mut Random, u64) -> Case;

pub(super) const KINDS: [(&str, Generator); 20] = [
    ("outline", outline),
    ("outline_of_many_parts", outline_of_many_parts),
    ("flawed_outline", flawed_outline),
    ("outline_of_a_sheet", outline_of_a_sheet),
    ("distorted_outline", distorted_outline),
    ("outline_of_two_sides", outline_of_two_sides),
    ("outline_beside_two_sides", outline_beside_two_sides),
    ("outline_of_a_flat_strip", outline_of_a_flat_strip),
    ("banner", banner),
    ("two_sided", two_sided),
    ("louvres", louvres),
    ("label", label),
    ("basin", basin),
    ("recess", recess),
    ("vessel", vessel),
    ("room", room),
    ("kit_walls", kit_walls),
    ("kerbs", kerbs),
    ("creases", creases),
    ("cavity", cavity),
];

fn about(volume: f64, share: f64) -> Range<f64> {
    volume * (1.0 - share)..volume * (1.0 + share)
}

/// Returns the range of volume for a thickened sheet plus `contents`. The sheet may have from a third of the documented
/// thickness, as at a corner, to all of it.
fn walls_of(sheet: &[[DVec3; 3]], contents: f64) -> Range<f64> {
    let full = 0.01 * area(sheet).powf(1.5);
    contents + full / 3.0..contents + 1.05 * full
}

/// Builds a box, a ring, a mug or a post with no foot. Its outline is inflated, scaled, or of loose faces.
fn outline(random: &mut Random, form: u64) -> Case {
    let (height, width) = (random.random_range(0.5..2.0), random.random_range(0.005..0.04));
    let body = match form % 4 {
        0 => block(DVec3::ZERO, dvec3(1.0, height, 0.7), &[]),
        1 => lathe(12, &[(0.6, 0.0), (1.0, 0.0), (1.0, height), (0.6, height), (0.6, 0.0)]),
        2 => lathe(9, &[(0.0, 0.0), (0.5, 0.0), (0.6, height), (0.5, height), (0.4, 0.1), (0.0, 0.1)]),
        _ => lathe(6, &[(0.5, 0.0), (0.3, height), (0.0, height)]),
    };
    let lifted =
        |face: &[DVec3; 3]| face.map(|at| at + (face[1] - face[0]).cross(face[2] - face[0]).normalize() * width);
    let larger = match form % 3 {
        0 => inflated(&body, width),
        1 => moved(&body, |at| at + (at - DVec3::Y * height / 2.0) * 2.0 * width),
        _ => body.iter().map(lifted).collect(),
    };
    Case { volume: about(volume(&body), 1e-4), outline: inverted(&larger), parts: vec![body], ..Case::default() }
}

/// Builds a table with thin legs and a knob. Its outline inflates each part, or scales the whole, which shifts the
/// legs' outlines.
fn outline_of_many_parts(random: &mut Random, form: u64) -> Case {
    let (leg, width) = (random.random_range(0.02..0.05), random.random_range(0.01..0.04));
    let mut parts = vec![block(dvec3(-0.6, 0.7, -0.4), dvec3(0.6, 0.75, 0.4), &[])];
    let feet = [(-0.5, -0.3), (-0.5, 0.3), (0.5, -0.3), (0.5, 0.3)].map(|(x, z)| dvec3(x, 0.0, z));
    let without: &[usize] = if form.is_multiple_of(3) { &[TOP] } else { &[] };
    parts.extend(feet.map(|foot| block(foot - dvec3(leg, 0.0, leg), foot + dvec3(leg, 0.72, leg), without)));
    parts.push(block(dvec3(0.0, 0.71, 0.39), dvec3(0.02, 0.73, 0.41), &[]));
    let larger = |part: &Triangles| match form % 2 {
        0 => inflated(part, width),
        _ => moved(part, |at| at + (at - DVec3::Y * 0.375) * 2.0 * width),
    };
    let outline = inverted(&parts.iter().flat_map(larger).collect::<Triangles>());
    Case { volume: about(0.048 + 16.0 * leg * leg * 0.7, 0.01), outline, parts, ..Case::default() }
}

/// Builds a drum whose outline has a pinhole, or a thin bell whose scaled outline lies half inside it.
fn flawed_outline(random: &mut Random, form: u64) -> Case {
    let (height, scale) = (random.random_range(1.0..2.0), random.random_range(1.03..1.05));
    let drum = |hole: f64| lathe(8, &[(0.0, 0.0), (1.0, 0.0), (1.0, height), (hole, height)]);
    let bell = lathe(8, &[(0.0, height - 0.2), (0.9, 0.0), (1.0, 0.0), (0.0, height)]);
    let (body, copy) = if form.is_multiple_of(2) { (drum(0.0), drum(0.02)) } else { (bell.clone(), bell) };
    let outline = inverted(&moved(&copy, |at| at + (at - DVec3::Y * height / 2.0) * (scale - 1.0)));
    Case { volume: about(volume(&body), 1e-4), outline, parts: vec![body], ..Case::default() }
}

/// Builds a banner that bulges or sags. Its outline is inflated, or scaled if the banner has a bracket to show that.
fn outline_of_a_sheet(random: &mut Random, form: u64) -> Case {
    outlined_banner(random, form, 0.8)
}

/// Builds an outlined banner whose middle strip is parallel to its edges, as the flange of a relief is.
fn outline_of_a_flat_strip(random: &mut Random, form: u64) -> Case {
    outlined_banner(random, form, 1.0)
}

/// Builds a banner with an outline. The middle strip's right edge bulges by `slant` times as much as its left.
fn outlined_banner(random: &mut Random, form: u64, slant: f64) -> Case {
    let (bulge, width) = (random.random_range(0.05..0.15), random.random_range(0.01..0.02));
    let bulge = if form.is_multiple_of(2) { bulge } else { -bulge };
    let cloth = hung(&[(-0.8, 0.0), (-0.3, bulge), (0.3, slant * bulge), (0.8, 0.0)]);
    let mut parts = vec![cloth, block(dvec3(-0.3, 1.05, -0.2), dvec3(0.3, 1.45, 0.2), &[])];
    parts.truncate(if form.is_multiple_of(3) { 1 } else { 2 });
    let larger = |part: &Triangles| match form % 3 {
        2 => moved(part, |at| at * (1.0 + width)),
        _ => inflated(part, width),
    };
    let outline = inverted(&parts.iter().flat_map(larger).collect::<Triangles>());
    Case { volume: walls_of(&parts[0], volume(&parts[1..].concat())), outline, parts, ..Case::default() }
}

/// Returns a cloth that hangs from y = 1 to -1, with a profile of (x, z).
fn hung(profile: &[(f64, f64)]) -> Triangles {
    moved(&extruded(profile, 2.0), |at| dvec3(at.x, 1.0 - at.z, at.y))
}

/// Builds a banner that bulges or sags, with a flat strip down its middle, and flat hems or none.
fn banner(random: &mut Random, form: u64) -> Case {
    let bulge = random.random_range(0.05..0.15) * if form.is_multiple_of(2) { 1.0 } else { -1.0 };
    let half = random.random_range(0.1..0.4);
    let profile = [(-1.0, 0.0), (-0.8, 0.0), (-half, bulge), (half, bulge), (0.8, 0.0), (1.0, 0.0)];
    let cloth = hung(if form % 4 < 2 { &profile[1..5] } else { &profile });
    Case { volume: walls_of(&cloth, 0.0), parts: vec![cloth], is_sheet: true, ..Case::default() }
}

/// Builds a crate whose outline is no copy of it: one that is torn open, too wide, or lopsided.
fn distorted_outline(random: &mut Random, form: u64) -> Case {
    let (size, width) = (dvec3(1.0, random.random_range(0.8..1.2), 1.0), random.random_range(0.02..0.04));
    let larger = match form % 3 {
        0 => block(DVec3::splat(-width), size + width, &[BOTTOM]),
        1 => block(DVec3::splat(-0.12 - width), size + 0.12 + width, &[]),
        _ => block(DVec3::splat(-width), size + dvec3(0.3, width, width), &[]),
    };
    let body = block(DVec3::ZERO, size, &[]);
    // Splitting its triangles keeps the outline from matching the body face for face.
    let outline = inverted(&fanned(&larger));
    Case { volume: about(volume(&body), 1e-4), outline, parts: vec![body], ..Case::default() }
}

/// Builds a two-sided bowl or lampshade. Each side is inflated along its own normals, so the outline has two halves.
fn outline_of_two_sides(random: &mut Random, form: u64) -> Case {
    let (foot, height) = (random.random_range(0.4..0.8), random.random_range(0.5..1.2));
    let front = lathe(10, &[(0.0, 0.0), (foot, 0.0), (1.0, height)][form as usize % 2..]);
    let (volume, width) = (walls_of(&front, 0.0), random.random_range(0.01..0.04));
    let sides = [inverted(&front), front];
    let outline = inverted(&sides.iter().flat_map(|side| inflated(side, width)).collect::<Triangles>());
    Case { volume, outline, parts: vec![sides.concat()], ..Case::default() }
}

/// Builds a rod over a large two-sided shade. Scaling the model has moved the rod's outline off the rod.
fn outline_beside_two_sides(random: &mut Random, _: u64) -> Case {
    let (shade, scale) = (lathe(10, &[(1.0, -1.0), (0.8, 1.0)]), random.random_range(1.03..1.05));
    let rod = block(dvec3(-0.7, 1.1, -0.01), dvec3(0.7, 1.12, 0.01), &[]);
    let (volume, outline) = (walls_of(&shade, volume(&rod)), inverted(&moved(&rod, |at| at * scale)));
    Case { volume, outline, parts: vec![[inverted(&shade), shade].concat(), rod], ..Case::default() }
}

/// Builds a bowl or a lampshade with a back on every face: the same triangles in any order, or finer ones. The third
/// form is two such shades, one inside the other, of which neither is an outline.
fn two_sided(random: &mut Random, form: u64) -> Case {
    let (foot, height) = (random.random_range(0.4..0.8), random.random_range(0.5..1.2));
    let shade = lathe(10, &[(foot, 0.0), (1.0, height)]);
    let front = [shade.clone(), lathe(10, &[(0.0, 0.0), (foot, 0.0)])][..1 + form as usize % 2].concat();
    let mut volume = walls_of(&front, 0.0);
    let doubled = |front: &[[DVec3; 3]]| [front, &inverted(front)].concat();
    let sheets = match form % 3 {
        0 => {
            let mut faces = doubled(&front);
            faces.shuffle(random);
            faces
        }
        1 => {
            let centre = |&[a, b, c]: &[DVec3; 3]| (a + b + c) / 3.0;
            let fan = |face @ &[a, b, c]: &[DVec3; 3]| [[b, a], [c, b], [a, c]].map(|[p, q]| [p, q, centre(face)]);
            front.iter().copied().chain(front.iter().flat_map(fan)).collect()
        }
        _ => {
            let outer = inverted(&inflated(&front, 0.05));
            volume = walls_of(&outer, volume.start).start..walls_of(&outer, volume.end).end;
            [doubled(&front), doubled(&outer)].concat()
        }
    };
    Case { volume, parts: vec![sheets], ..Case::default() }
}

/// Builds a two-sided cabinet, whose inside shows between the slats of a one-sided front and behind their edges.
fn louvres(random: &mut Random, _: u64) -> Case {
    let sides = block(-DVec3::Z, DVec3::ONE, &[FRONT]);
    let (pitch, gap) = (0.125, random.random_range(0.02..0.05));
    let strip = |min: DVec3, max: DVec3| quad([min, min.with_x(max.x), max, min.with_y(max.y)]);
    let rung = |index: u32| {
        let [low, middle, high] = [0.0, pitch - gap, pitch].map(|y| pitch * f64::from(index) + y);
        let cell = |x: [f64; 2], y: [f64; 2]| strip(dvec3(x[0], y[0], 1.05), dvec3(x[1], y[1], 1.05));
        [cell([0.0, 0.1], [low, middle]), cell([0.1, 1.0], [low, middle]), cell([0.0, 0.1], [middle, high])].concat()
    };
    let front: Triangles = (0..8).flat_map(rung).collect();
    let volume = walls_of(&sides, 0.0).start..walls_of(&sides, walls_of(&front, 0.0).end).end;
    Case { volume, parts: vec![[sides.clone(), inverted(&sides)].concat(), front], ..Case::default() }
}

/// Builds a block over a slightly dished sheet that faces it, and that is no outline.
fn label(random: &mut Random, _: u64) -> Case {
    let dip = random.random_range(0.005..0.02);
    let sheet = extruded(&[(0.0, 0.0), (0.5, -dip), (1.0, 0.0)], 1.0);
    let body = block(dvec3(-0.5, 0.03, -0.5), dvec3(1.5, 0.3, 1.5), &[]);
    Case { volume: walls_of(&sheet, volume(&body)), parts: vec![body, sheet], ..Case::default() }
}

/// Builds a basin in a worktop: standing proud, with a flange, hung underneath, or as the inner skin of a tub.
fn basin(random: &mut Random, form: u64) -> Case {
    let (sides, hole) = ([4, 12, 7][form as usize % 3], random.random_range(0.2..0.7));
    let (floor, gap) = (random.random_range(0.2..0.6), random.random_range(0.005..0.02));
    let mut outer = vec![(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (hole, 1.0)];
    let mut inner = match form % 4 {
        0 => vec![(hole - gap, 1.0 + gap)],
        1 => vec![(hole + 0.1, 1.0 + gap), (hole - gap, 1.0 + gap)],
        2 => vec![(hole + 0.05, 1.0 - gap)],
        _ => vec![(1.0 - gap, 1.0), (0.9, 1.0)],
    };
    inner.extend([(hole * random.random_range(0.4..0.9), floor), (0.0, floor)]);
    outer.truncate(if form % 4 == 3 { 3 } else { 4 });
    let whole = volume(&lathe(sides, &[&outer[..], &inner].concat()));
    // A worktop often has no underside.
    let parts = vec![lathe(sides, &outer[(form / 4 % 2) as usize..]), lathe(sides, &inner)];
    Case { volume: about(whole, 0.02), parts, ..Case::default() }
}

/// Builds a niche in a wall: of one part, of loose faces, or with a closed panel at its back. The fourth form is a
/// window with its own reveal.
fn recess(random: &mut Random, form: u64) -> Case {
    let (half, depth) = (random.random_range(0.15..0.8), random.random_range(0.15..0.4));
    let (inner, back) = (half - 0.01, 0.6 - depth);
    let mut wall = vec![(0.0, 0.0), (1.5, 0.0), (1.5, 0.6), (half, 0.6)];
    let niche = block(dvec3(-inner, back, -inner), dvec3(inner, 0.61, inner), &[TOP]);
    let shrunk = |side: &[[DVec3; 3]]| moved(side, |at| at.lerp(side[0][0].midpoint(side[0][2]), 0.01));
    let (lining, depth) = match form % 4 {
        0 => (inverted(&niche), depth),
        1 => (inverted(&niche.chunks(2).flat_map(shrunk).collect::<Triangles>()), depth),
        2 => (block(dvec3(-half - 0.1, 0.05, -half - 0.1), dvec3(half + 0.1, 0.53, half + 0.1), &[]), 0.07),
        _ => {
            wall[0].0 = half;
            (lathe(4, &[(inner, 0.61), (inner, -0.01)]), 0.6)
        }
    };
    let upright = |part: &Triangles| moved(part, |at| dvec3(at.x, 1.5 - at.z, at.y));
    let parts = [lathe(4, &wall), lining].iter().map(upright).collect();
    Case { volume: about(5.4 - 4.0 * half * half * depth, 0.02), parts, ..Case::default() }
}

/// Builds a bowl that is only its inside, a drawer, or a pot of one skin with soil or fruit in it.
fn vessel(random: &mut Random, form: u64) -> Case {
    let (height, foot) = (random.random_range(0.5..1.2), random.random_range(0.5..0.9));
    let pot = lathe(10, &[(0.0, 0.0), (foot, 0.0), (1.0, height)]);
    let contents = match form % 4 {
        0 | 1 => {
            let sheet = inverted(&[pot, block(DVec3::ZERO, dvec3(1.0, height, 2.0), &[TOP])][form as usize % 2]);
            return Case { volume: walls_of(&sheet, 0.0), parts: vec![sheet], is_sheet: true, ..Case::default() };
        }
        2 => {
            let top = foot + 0.8 * (1.0 - foot) - 0.01;
            lathe(10, &[(0.0, 0.01), (foot - 0.01, 0.01), (top, 0.8 * height), (0.0, 0.8 * height)])
        }
        _ => lathe(8, &[(0.0, 0.02), (0.35, 0.15), (0.35, 0.35), (0.0, 0.45)]),
    };
    let solid = volume(&contents);
    Case { volume: solid..walls_of(&pot, solid).end, parts: vec![pot, contents], ..Case::default() }
}

/// Builds a room that lacks a wall, its ceiling, both ends or nothing, with furniture if it is closed and often if not.
fn room(random: &mut Random, form: u64) -> Case {
    let size = dvec3(random.random_range(3.0..6.0), random.random_range(2.4..3.5), random.random_range(3.0..14.0));
    let without: &[usize] = [&[FRONT][..], &[TOP], &[LEFT, RIGHT], &[]][form as usize % 4];
    let walls = inverted(&block(DVec3::ZERO, size, without));
    let lift = [0.0, 0.02, -0.02][form as usize % 3];
    let furniture: Vec<Triangles> = (0..if without.is_empty() { 2 } else { form % 3 })
        .map(|index| dvec3(0.2 + 1.4 * index as f64, lift, random.random_range(0.1..1.5)))
        .map(|corner| block(corner, corner + dvec3(1.0, 0.8, 0.6), &[]))
        .collect();
    let volume = walls_of(&walls, 0.48 * furniture.len() as f64);
    let eyes = vec![(size / 2.0).with_y(1.7)];
    Case { volume, parts: [vec![walls], furniture].concat(), eyes, ..Case::default() }
}

/// Builds walls with no foot, with ends or without, and bricks with no backs. They meet as a kit's do, under a floor
/// tile.
fn kit_walls(random: &mut Random, form: u64) -> Case {
    let half = random.random_range(0.15..0.3);
    let without: &[usize] = if form % 4 == 3 { &[LEFT, RIGHT, BOTTOM] } else { &[BOTTOM] };
    let mut wall = block(dvec3(0.0, 0.0, -half), dvec3(4.0, 3.0, half), without);
    for (x, y) in [(0.0, 0.4), (3.5, 0.4), (random.random_range(1.0..2.5), random.random_range(1.0..2.5))] {
        let brick = block(dvec3(x, y, -half - 0.1), dvec3(x + 0.5, y + 0.3, 0.05 - half), &[FRONT]);
        wall.extend(moved(&brick, |at| dvec3(4.0 - at.x, at.y, -at.z)).into_iter().chain(brick));
    }
    let mut parts = vec![wall.clone(), moved(&wall, |at| at + 4.0 * DVec3::X)];
    parts.push(match form % 3 {
        0 => moved(&wall, |at| dvec3(8.0 - at.z, at.y, at.x)),
        1 => moved(&wall, |at| at + 3.0 * DVec3::Y),
        _ => moved(&wall, |at| dvec3(4.0 - at.z, at.y, at.x)),
    });
    parts.push(block(dvec3(4.0, 3.0, 0.0), dvec3(8.0, 3.1, 4.0), &[BOTTOM]));
    Case { volume: about(3.0 * (24.0 * half + 0.09) + 1.6, 0.04), parts, ..Case::default() }
}

/// Builds a road between verges, whose kerbs may be narrower than its thickness. The road may lie below the verges.
fn kerbs(random: &mut Random, form: u64) -> Case {
    let (width, height) = (random.random_range(0.03..0.3), random.random_range(0.05..0.3));
    let verge = [0.0, height / 2.0, height][form as usize % 3];
    let right = [(2.0, 0.0), (2.0, height), (2.0 + width, height), (2.0 + width, verge), (4.0, verge)];
    let mut profile: Vec<(f64, f64)> = right.iter().rev().map(|&(x, y)| (-x, y)).chain(right).collect();
    profile.dedup();
    let road = match form % 2 {
        0 => extruded(&profile, 8.0),
        _ => lathe(
            4,
            &[&profile[..profile.len() / 2], &[(0.0, 0.0)]].concat().iter().map(|&(x, y)| (-x, y)).collect::<Vec<_>>(),
        ),
    };
    // Kerbs that stand on a flat base are solid, and the base is a slab.
    let most = walls_of(&road, 17.2 * width * height).end;
    Case { volume: 0.0..most, parts: vec![road], is_sheet: verge > 0.0, ..Case::default() }
}

/// Builds a pleated sheet, or one that is crumpled both ways.
fn creases(random: &mut Random, form: u64) -> Case {
    let (pitch, depth) = (random.random_range(0.03..0.2), random.random_range(0.3..0.8));
    let sheet = if form.is_multiple_of(2) {
        let fold = |index: u32| (pitch * f64::from(index), depth * (f64::from(index % 2) - f64::from(index % 4 / 2)));
        extruded(&(0..17).map(fold).collect::<Vec<_>>(), 4.0)
    } else {
        let heights: Vec<f64> = (0..81).map(|_| random.random_range(-depth..depth)).collect();
        let at = |(i, j): (usize, usize)| dvec3(0.3 * i as f64, heights[9 * i + j], 0.3 * j as f64);
        (0..64)
            .map(|n| (n / 8, n % 8))
            .flat_map(|(i, j)| quad([(i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j)].map(at)))
            .collect()
    };
    Case { volume: 0.0..walls_of(&sheet, 0.0).end, parts: vec![sheet], is_sheet: true, ..Case::default() }
}

/// Builds a hollow object, whose cavity may hold a core that nearly fills it. Neither is an outline or a room.
fn cavity(random: &mut Random, form: u64) -> Case {
    let wall = random.random_range(0.02..0.2);
    let drum =
        |inset: f64| lathe(8, &[(0.0, inset), (1.0 - inset, inset), (1.0 - inset, 2.0 - inset), (0.0, 2.0 - inset)]);
    let mut parts = vec![drum(0.0), inverted(&drum(wall)), drum(wall + 0.03)];
    parts.truncate(2 + form as usize % 2);
    Case { volume: about(volume(&parts.concat()), 1e-4), parts, ..Case::default() }
}
