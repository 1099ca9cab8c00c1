//! Render meshes: a piece's vertex attributes, by barycentric interpolation in the original triangles.
//!
//! Cuts carry positions only. Each face remembers the original triangle that it is part of, and its
//! corners are interpolated there once, at the end, so errors do not add up from cut to cut.

use glam::{DVec2, DVec3, Vec3, Vec4};

use super::surface::Surface;
use crate::brep::part::Part;
use crate::brep::tiling::TileView;
use crate::math::barycentric::{Barycentric, CornerValues};
use crate::math::bounds::Bounds;
use crate::math::triangle::{area_vector, corners_of};
use crate::memory::bytes_of;

/// The most vertices or triangles that are reserved for one surface of a piece. If an even split among the surfaces
/// gives each more than this, that larger number is reserved.
const MOST_ROOM: usize = 1024;

/// How a texture lies on the faces that cuts make: flat in each face's plane, then scaled and moved.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct InsideUvs {
    /// The number of repeats of the texture in one unit of length.
    pub scale: DVec2,
    /// The offset that is added after scaling.
    pub offset: DVec2,
}

impl Default for InsideUvs {
    fn default() -> Self {
        Self { scale: DVec2::ONE, offset: DVec2::ZERO }
    }
}

/// The surfaces of the unbroken solid, which all its pieces share.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct OriginalMesh {
    pub surfaces: Vec<Surface>,
    /// For each original face, its surface and its triangle there.
    pub sources: Vec<[u32; 2]>,
    pub bounds: Bounds,
    /// Whether a part passes through itself, so that even its own fragments may overlap.
    pub crosses_itself: bool,
}

/// The vertex that was last made for a point, and where it may be used again.
#[derive(Clone, Copy)]
struct LastVertex {
    /// The face that last used the vertex, counted from 1.
    face: u32,
    /// The surface and the number of the original vertex that it copies, or `NO_VERTEX`.
    original: [u32; 2],
    vertex: u32,
}

const NO_VERTEX: [u32; 2] = [u32::MAX; 2];

impl Default for LastVertex {
    fn default() -> Self {
        Self { face: 0, original: NO_VERTEX, vertex: 0 }
    }
}

impl OriginalMesh {
    pub(crate) fn bytes(&self) -> usize {
        let of_surface =
            |Surface { positions, normals, uvs, second_uvs, tangents, colours, triangles, .. }: &Surface| {
                let texture = bytes_of(uvs) + bytes_of(second_uvs) + bytes_of(tangents) + bytes_of(colours);
                bytes_of(positions) + bytes_of(normals) + texture + bytes_of(triangles)
            };
        bytes_of(&self.surfaces) + bytes_of(&self.sources) + self.surfaces.iter().map(of_surface).sum::<usize>()
    }

    /// Returns the render surfaces of `parts`: what they keep of each original surface, then the cut faces.
    /// Given a list for `whole_meshlets`, it puts their numbers there and leaves their triangles out.
    pub(crate) fn interpolate_attributes(
        &self,
        parts: &[Part],
        uvs: InsideUvs,
        mut whole_meshlets: Option<&mut Vec<u32>>,
    ) -> Vec<Surface> {
        let mut tiles = Vec::new();
        for (number, own) in parts.iter().flat_map(|part| part.shell.intact.meshlets()) {
            match (number, &mut whole_meshlets) {
                (Some(number), Some(whole)) => whole.push(number),
                _ => tiles.extend(own),
            }
        }
        let has_tangents = self.surfaces.iter().any(|surface| !surface.tangents.is_empty());
        // By the original surface's number, with the inside last.
        let mut surfaces: Vec<(u32, Surface)> = Vec::with_capacity(2);
        let (mut last_vertices, room) = (Vec::new(), self.room_for(parts, &tiles));
        let index_of = |number: u32, surfaces: &mut Vec<(u32, Surface)>| {
            surfaces.binary_search_by_key(&number, |entry| entry.0).unwrap_or_else(|index| {
                surfaces.insert(index, (number, self.blank(number, room[usize::from(number == u32::MAX)])));
                index
            })
        };
        for part in parts {
            last_vertices.clear();
            last_vertices.resize(part.shell.points.len(), LastVertex::default());
            let mut first = 0;
            for (run, face) in part.faces.chunk_by(|a, b| a == b).zip(1..) {
                let triangles = &part.triangles[first..first + run.len()];
                first += run.len();
                let source = run[0].source().map(|source| self.sources[source]);
                let index = index_of(source.map_or(u32::MAX, |[surface, _]| surface), &mut surfaces);
                let face = TriangulatedFace { number: face, points: &part.shell.points, triangles };
                match source {
                    Some(source) => self.add_original(&face, source, &mut last_vertices, &mut surfaces[index].1),
                    None => add_cap(&face, uvs, has_tangents, &mut last_vertices, &mut surfaces[index].1),
                }
            }
        }
        for tile in tiles {
            let index = index_of(self.surface_of(tile), &mut surfaces);
            self.add_tile(tile, &mut last_vertices, &mut surfaces[index].1);
        }
        surfaces.into_iter().map(|(_, surface)| surface).collect()
    }

    /// Returns the render surface of tiles that lie in one original surface.
    pub(crate) fn surface_of_tiles<'a>(&self, tiles: impl Iterator<Item = TileView<'a>>) -> Surface {
        let (mut surface, mut last_vertices) = (None, Vec::new());
        for tile in tiles {
            let surface = surface.get_or_insert_with(|| self.blank(self.surface_of(tile), [0; 2]));
            self.add_tile(tile, &mut last_vertices, surface);
        }
        surface.unwrap_or_default()
    }

    fn surface_of(&self, tile: TileView) -> u32 {
        tile.triangles().next().map_or(0, |(face, _)| self.sources[face.0 as usize][0])
    }

    fn add_tile(&self, tile: TileView, last_vertices: &mut Vec<LastVertex>, into: &mut Surface) {
        let (points, number) = (tile.positions(), self.surface_of(tile));
        let from = &self.surfaces[number as usize];
        last_vertices.clear();
        last_vertices.resize(points.len(), LastVertex::default());
        for ((id, triangle), face) in tile.triangles().zip(1..) {
            let source @ [_, original] = self.sources[id.0 as usize];
            let (vertices, corners) = (from.triangles[original as usize], corners_of(points, &triangle));
            if corners != corners_of(&from.positions, &vertices) {
                let face = TriangulatedFace { number: face, points, triangles: &[triangle] };
                self.add_original(&face, source, last_vertices, into);
            } else if from.normals.is_empty() {
                let (first, normal) = (into.positions.len() as u32, flat_normal(corners));
                into.triangles.push([first, first + 1, first + 2]);
                copy_vertices(from, vertices, [normal; 3], into);
            } else {
                let mut made = [0; 3];
                for corner in 0..3 {
                    let (last, vertex) = (&mut last_vertices[triangle[corner] as usize], vertices[corner]);
                    if last.original != [number, vertex] {
                        *last = LastVertex { face, original: [number, vertex], vertex: into.positions.len() as u32 };
                        let normal = from.normals[vertex as usize].try_normalize();
                        copy_vertices(from, [vertex], [normal.unwrap_or_else(|| flat_normal(corners))], into);
                    }
                    made[corner] = last.vertex;
                }
                into.triangles.push(made);
            }
        }
    }

    /// Returns the numbers of vertices and triangles to reserve, for an original surface and for the cut faces. That
    /// spares a piece most reallocation, without wasting much on one of many surfaces.
    fn room_for(&self, parts: &[Part], tiles: &[TileView]) -> [[usize; 2]; 2] {
        let count = |of: fn(&Part) -> usize| parts.iter().map(of).sum::<usize>();
        let inside = count(|part| part.faces.iter().filter(|face| face.source().is_none()).count());
        let (all, corners) = (count(|part| part.triangles.len()), count(|part| part.shell.corner_count()));
        let intact: usize = tiles.iter().map(|tile| tile.subset.mask.count_ones() as usize).sum();
        let is_smooth = self.surfaces.iter().all(|surface| !surface.normals.is_empty());
        let intact_vertices =
            if is_smooth { tiles.iter().map(|tile| tile.positions().len()).sum() } else { 3 * intact };
        let outside = [corners.saturating_sub(inside) + intact_vertices, all - inside + intact];
        let share = |room: usize| room.min(MOST_ROOM).max(room / self.surfaces.len().max(1));
        [outside.map(share), [inside + 2 * count(|part| part.shell.cap_count()), inside]]
    }

    fn blank(&self, number: u32, [room, triangles]: [usize; 2]) -> Surface {
        let original = self.surfaces.get(number as usize);
        Surface {
            material: original.and_then(|surface| surface.material),
            positions: Vec::with_capacity(room),
            normals: Vec::with_capacity(room),
            uvs: Vec::with_capacity(if original.is_some_and(|surface| surface.uvs.is_empty()) { 0 } else { room }),
            triangles: Vec::with_capacity(triangles),
            ..Surface::default()
        }
    }

    fn add_original(
        &self,
        face: &TriangulatedFace,
        [number, triangle]: [u32; 2],
        last_vertices: &mut [LastVertex],
        into: &mut Surface,
    ) {
        let from = &self.surfaces[number as usize];
        let vertices = from.triangles[triangle as usize];
        let corners = corners_of(&from.positions, &vertices);
        let (barycentric, is_smooth) = (Barycentric::new(corners), !from.normals.is_empty());
        let (normals, uvs) = (CornerValues::of(&from.normals, vertices), CornerValues::of(&from.uvs, vertices));
        let own_normal = (!is_smooth).then(|| flat_normal(corners));
        let unit = |normal: Option<Vec3>| {
            own_normal.or_else(|| normal?.try_normalize()).unwrap_or_else(|| flat_normal(corners))
        };
        face.add_to(into, last_vertices, |point, last, into| {
            let made = into.positions.len() as u32;
            let is_at = |corner: usize| u32::from((corners[corner] - point).abs().element_sum() == 0.0) << corner;
            if let Some(&vertex) = vertices.get((is_at(0) | is_at(1) | is_at(2)).trailing_zeros() as usize) {
                if is_smooth && last.original == [number, vertex] {
                    return (last.original, last.vertex);
                }
                copy_vertices(from, [vertex], [unit(from.normals.get(vertex as usize).copied())], into);
                return ([number, vertex], made);
            }
            let weights = barycentric.at(point);
            let normal = unit(normals.blend(weights));
            into.positions.push(point);
            into.normals.push(normal);
            uvs.add_blend(weights, &mut into.uvs);
            CornerValues::of(&from.second_uvs, vertices).add_blend(weights, &mut into.second_uvs);
            CornerValues::of(&from.colours, vertices).add_blend(weights, &mut into.colours);
            if let Some(tangent) = CornerValues::of(&from.tangents, vertices).blend(weights) {
                into.tangents.push(unit_tangent(tangent, normal));
            }
            (NO_VERTEX, made)
        });
    }
}

#[inline]
fn flat_normal(corners: [DVec3; 3]) -> Vec3 {
    area_vector(corners).normalize_or(DVec3::Y).as_vec3()
}

#[inline]
fn unit_tangent(tangent: Vec4, normal: Vec3) -> Vec4 {
    let direction = tangent.truncate().try_normalize().unwrap_or_else(|| normal.any_orthonormal_vector());
    direction.extend(1f32.copysign(tangent.w))
}

/// Adds original vertices as they are, apart from their normals.
#[inline(always)]
fn copy_vertices<const N: usize>(from: &Surface, vertices: [u32; N], normals: [Vec3; N], into: &mut Surface) {
    #[inline(always)]
    fn copy<T: Copy, const N: usize>(from: &[T], vertices: [u32; N], into: &mut Vec<T>) {
        if !from.is_empty() {
            vertices.iter().for_each(|&vertex| into.push(from[vertex as usize]));
        }
    }
    copy(&from.positions, vertices, &mut into.positions);
    into.normals.extend_from_slice(&normals);
    copy(&from.uvs, vertices, &mut into.uvs);
    copy(&from.second_uvs, vertices, &mut into.second_uvs);
    copy(&from.colours, vertices, &mut into.colours);
    if !from.tangents.is_empty() {
        into.tangents.extend((0..N).map(|it| unit_tangent(from.tangents[vertices[it] as usize], normals[it])));
    }
}

struct TriangulatedFace<'a> {
    number: u32,
    points: &'a [DVec3],
    triangles: &'a [[u32; 3]],
}

impl TriangulatedFace<'_> {
    /// Adds the face's triangles to a surface. `vertex_at` is called once for each point of the face, to make its
    /// vertex.
    #[inline]
    fn add_to(
        &self,
        into: &mut Surface,
        last_vertices: &mut [LastVertex],
        mut vertex_at: impl FnMut(DVec3, LastVertex, &mut Surface) -> ([u32; 2], u32),
    ) {
        for triangle in self.triangles {
            let mut vertices = *triangle;
            for corner in &mut vertices {
                let last = &mut last_vertices[*corner as usize];
                if last.face != self.number {
                    let (original, vertex) = vertex_at(self.points[*corner as usize], *last, into);
                    *last = LastVertex { face: self.number, original, vertex };
                }
                *corner = last.vertex;
            }
            into.triangles.push(vertices);
        }
    }
}

fn add_cap(
    face: &TriangulatedFace,
    uvs: InsideUvs,
    has_tangents: bool,
    last_vertices: &mut [LastVertex],
    into: &mut Surface,
) {
    let area = |triangle: &[u32; 3]| area_vector(corners_of(face.points, triangle));
    let normal = face.triangles.iter().map(area).sum::<DVec3>().normalize_or(DVec3::Y);
    let (right, up) = upright_axes(normal);
    let tangent = (right * uvs.scale.x.signum()).as_vec3().extend((uvs.scale.x * uvs.scale.y).signum() as f32);
    let tangent: Option<Vec4> = has_tangents.then_some(tangent);
    face.add_to(into, last_vertices, |point, _, into| {
        into.positions.push(point);
        into.normals.push(normal.as_vec3());
        into.uvs.push((DVec2::new(point.dot(right), -point.dot(up)) * uvs.scale + uvs.offset).as_vec2());
        into.tangents.extend(tangent);
        (NO_VERTEX, into.positions.len() as u32 - 1)
    });
}

/// Returns right and up for someone who faces a plane from its front, with Y up unless the plane is level.
pub(crate) fn upright_axes(normal: DVec3) -> (DVec3, DVec3) {
    let right = if normal.y.abs() < 0.999 { DVec3::Y.cross(normal) } else { DVec3::X.reject_from_normalized(normal) };
    let right = right.normalize();
    (right, normal.cross(right))
}
