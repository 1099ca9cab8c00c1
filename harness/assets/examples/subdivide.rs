//! Writes a denser copy of a mesh as OBJ, by halving its longest edge until it has enough triangles.
//!
//! `cargo run --release --example subdivide -- ../shared/meshes/spot.obj 70000 spot-70k.obj`
//!
//! New points follow the curve that the vertex normals suggest. With `--planar` they stay on their edges, which suits
//! a mesh with sharp ones. `--normals` writes smooth normals; without them the copy is shaded flat.

use std::collections::{BinaryHeap, HashMap};
use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};

use shatterbench_assets::Asset;
use shatterbench_fracture::{DVec3, Surface, Vec2};

const USAGE: &str = "usage: subdivide [--planar] [--normals] FILE TRIANGLES OUT.obj";

/// An edge, as the indices of its two points with the lower first.
type Edge = [usize; 2];

#[derive(Clone, Copy)]
struct Triangle {
    points: [usize; 3],
    uvs: [Vec2; 3],
    material: Option<usize>,
}

#[derive(Default)]
struct Mesh {
    points: Vec<DVec3>,
    normals: Vec<DVec3>,
    triangles: Vec<Triangle>,
    /// The triangles on each edge.
    users: HashMap<Edge, Vec<usize>>,
    /// The edges, longest first. The key is the bits of an edge's length, which sort as lengths do.
    longest: BinaryHeap<(u64, Edge)>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, arguments): (Vec<String>, Vec<String>) = std::env::args().skip(1).partition(|it| it.starts_with("--"));
    let [file, count, out] = &arguments[..] else { return Err(USAGE.into()) };
    if flags.iter().any(|flag| flag != "--planar" && flag != "--normals") {
        return Err(USAGE.into());
    }
    let (count, has): (usize, _) = (count.parse().map_err(|_| USAGE)?, |name: &str| flags.iter().any(|it| it == name));
    let asset = Asset::load(file, Default::default()).map_err(|error| error.to_string())?;
    let mut mesh = Mesh::welded(&asset.solid.surfaces());
    while mesh.triangles.len() < count
        && let Some((_, edge)) = mesh.longest.pop()
    {
        mesh.halve(edge, has("--planar"));
    }
    mesh.write(out, has("--normals")).map_err(|error| format!("{out}: {error}"))?;
    println!("{out}: {} triangles", mesh.triangles.len());
    Ok(())
}

impl Mesh {
    fn welded(surfaces: &[Surface]) -> Self {
        let (mut mesh, mut numbers) = (Self::default(), HashMap::new());
        for surface in surfaces {
            for vertices in &surface.triangles {
                let corners @ [a, b, c] = vertices.map(|vertex| surface.positions[vertex as usize]);
                let points = corners.map(|corner| {
                    *numbers.entry(corner.to_array().map(f64::to_bits)).or_insert_with(|| mesh.add_point(corner))
                });
                points.iter().for_each(|&point| mesh.normals[point] += (b - a).cross(c - a));
                let uvs = vertices.map(|vertex| surface.uvs.get(vertex as usize).copied().unwrap_or_default());
                mesh.add_triangle(Triangle { points, uvs, material: surface.material });
            }
        }
        mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(DVec3::Y));
        mesh
    }

    fn add_point(&mut self, point: DVec3) -> usize {
        self.points.push(point);
        self.normals.push(DVec3::ZERO);
        self.points.len() - 1
    }

    fn add_triangle(&mut self, triangle: Triangle) {
        self.triangles.push(triangle);
        self.link(self.triangles.len() - 1);
    }

    fn link(&mut self, triangle: usize) {
        for edge @ [a, b] in edges(self.triangles[triangle].points) {
            let queue = || {
                self.longest.push((self.points[a].distance(self.points[b]).to_bits(), edge));
                Vec::new()
            };
            self.users.entry(edge).or_insert_with(queue).push(triangle);
        }
    }

    fn halve(&mut self, edge @ [a, b]: Edge, is_planar: bool) {
        // The new point is the middle of the cubic curve that leaves each end at right angles to its normal.
        let along = self.points[b] - self.points[a];
        let [from, to] = edge.map(|end| along.project_onto_normalized(self.normals[end]));
        let bulge = if is_planar { DVec3::ZERO } else { (to - from) / 8.0 };
        let middle = self.add_point(self.points[a].midpoint(self.points[b]) + bulge);
        self.normals[middle] = (self.normals[a] + self.normals[b]).normalize_or(self.normals[a]);

        for index in self.users.remove(&edge).unwrap_or_default() {
            let whole = self.triangles[index];
            for side in edges(whole.points) {
                self.users.entry(side).and_modify(|users| users.retain(|&user| user != index));
            }
            let ends = edge.map(|end| whole.points.iter().take_while(|&&point| point != end).count());
            let [first, second] = ends.map(|corner| {
                let mut half = whole;
                (half.points[corner], half.uvs[corner]) = (middle, whole.uvs[ends[0]].midpoint(whole.uvs[ends[1]]));
                half
            });
            self.triangles[index] = first;
            self.link(index);
            self.add_triangle(second);
        }
    }

    fn write(&mut self, path: &str, has_normals: bool) -> std::io::Result<()> {
        let mut file = BufWriter::new(File::create(path)?);
        for (DVec3 { x, y, z }, normal) in self.points.iter().zip(&self.normals) {
            writeln!(file, "v {x} {y} {z}")?;
            if has_normals {
                writeln!(file, "vn {:.6} {:.6} {:.6}", normal.x, normal.y, normal.z)?;
            }
        }
        self.triangles.sort_by_key(|triangle| triangle.material);
        let mut uv_numbers = HashMap::new();
        for triangles in self.triangles.chunk_by(|a, b| a.material == b.material) {
            writeln!(file, "usemtl {}", triangles[0].material.map_or("inside".into(), |it| format!("material{it}")))?;
            for triangle in triangles {
                let mut face = String::from("f");
                for (point, uv) in triangle.points.map(|point| point + 1).into_iter().zip(triangle.uvs) {
                    let next = uv_numbers.len() + 1;
                    let number = *uv_numbers.entry(uv.to_array().map(f32::to_bits)).or_insert(next);
                    if number == next {
                        // OBJ has (0, 0) at the bottom left of an image.
                        writeln!(file, "vt {} {}", uv.x, 1.0 - uv.y)?;
                    }
                    face +=
                        &if has_normals { format!(" {point}/{number}/{point}") } else { format!(" {point}/{number}") };
                }
                writeln!(file, "{face}")?;
            }
        }
        file.flush()
    }
}

fn edges([a, b, c]: [usize; 3]) -> [Edge; 3] {
    [[a, b], [b, c], [c, a]].map(|[from, to]| [from.min(to), from.max(to)])
}
