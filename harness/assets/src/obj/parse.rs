//! Parses and checks the statements of an OBJ file.
//!
//! tobj is not used: it gives no line with an error, takes a polyline for a face, and shifts attributes to the
//! wrong vertices where only some faces or vertices have them.

use std::collections::HashMap;

use glam::{DVec2, DVec3};

use super::statements::{Statement, statements};
use crate::error::{AssetError, EXPORT_AGAIN, quoted};
use crate::limits::{MAX_FACE_CORNERS, check_triangles};
use crate::text::is_non_finite;

/// The indices of a position, of texture coordinates and of a normal. They count from 1, with 0 for none.
pub(super) type Corner = [usize; 3];

/// The faces that share a node, a material and the same kinds of attribute. They become one surface.
#[derive(Default)]
pub(super) struct FaceSet {
    pub node: usize,
    pub material: usize,
    /// The corners of all faces, one face after another.
    pub corners: Vec<Corner>,
    /// The number of corners of each face.
    pub face_sizes: Vec<usize>,
}

impl FaceSet {
    /// Adds a face, with only the kinds of index that `has` names.
    fn add_face(&mut self, corners: &[Corner], has: [bool; 3]) {
        self.corners
            .extend(corners.iter().map(|corner| [0, 1, 2].map(|kind| if has[kind] { corner[kind] } else { 0 })));
        self.face_sizes.push(corners.len());
    }
}

/// Names, numbered as they first appear.
#[derive(Default)]
pub(super) struct Names {
    pub list: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Names {
    fn number(&mut self, name: &str) -> usize {
        *self.numbers.entry(name.into()).or_insert_with(|| {
            self.list.push(name.into());
            self.list.len() - 1
        })
    }
}

/// The contents of an OBJ file. Every index in `face_sets` is in range.
#[derive(Default)]
pub(super) struct Obj {
    pub positions: Vec<DVec3>,
    /// An sRGB colour for each position, or none at all. A vertex that gives no colour has 1 in each channel.
    pub colours: Vec<DVec3>,
    pub uvs: Vec<DVec2>,
    pub normals: Vec<DVec3>,
    /// The sets of faces, in the order of their first faces.
    pub face_sets: Vec<FaceSet>,
    pub nodes: Names,
    /// The materials' names. Faces before any `usemtl` have the empty name.
    pub materials: Names,
    pub libraries: Names,
    pub has_lines: bool,
    /// The numbers of positions, texture coordinates and normals in the whole file.
    totals: [usize; 3],
    /// The numbers of positions, texture coordinates and normals up to the statement that is being parsed. Negative
    /// indices count back from them.
    seen: [usize; 3],
    has_colours: bool,
}

/// The keyword of each kind of vertex data and its name in messages, in the order of a [`Corner`]'s indices.
const KINDS: [(&str, &str); 3] = [("v", "vertex"), ("vt", "texture coordinate"), ("vn", "normal")];

impl Obj {
    pub(super) fn parse(text: &str, file: &str, stem: &str) -> Result<Self, AssetError> {
        let mut obj = Self::default();
        let objects = obj.count_statements(text, file)?;
        let (mut node, mut material) = (obj.nodes.number(stem), obj.materials.number(""));
        let (mut set_numbers, mut corners) = (HashMap::new(), Vec::new());
        for statement in statements(text, file) {
            match statement.keyword() {
                "v" => obj.add_vertex(0, &statement)?,
                "vt" => obj.add_vertex(1, &statement)?,
                "vn" => obj.add_vertex(2, &statement)?,
                "f" | "fo" => {
                    obj.read_corners(&statement, &mut corners)?;
                    if corners.len() < 3 {
                        obj.has_lines = true;
                        continue;
                    }
                    let has = [0, 1, 2].map(|kind| corners.iter().all(|corner| corner[kind] != 0));
                    let set = *set_numbers.entry((node, material, has)).or_insert_with(|| {
                        obj.face_sets.push(FaceSet { node, material, ..FaceSet::default() });
                        obj.face_sets.len() - 1
                    });
                    obj.face_sets[set].add_face(&corners, has);
                }
                "o" => {
                    // Two objects may have one name.
                    node = obj.nodes.list.len();
                    obj.nodes.list.push(statement.name().into());
                }
                // Among several objects, groups mark parts of one, such as its materials.
                "g" if objects < 2 => node = obj.nodes.number(&group_name(statement.name(), stem)),
                "usemtl" => material = obj.materials.number(statement.name()),
                "mtllib" => _ = obj.libraries.number(statement.name()),
                "l" | "p" | "curv" => obj.has_lines = true,
                "surf" => {
                    let help = "convert it to polygons in the modelling tool, and export again";
                    return Err(statement.line.error("free-form (NURBS) surfaces are not read", help));
                }
                // Passing over a mangled vertex would shift every index after it.
                word if matches!(
                    word.as_bytes(),
                    [b'V' | b'F'] | [b'v' | b'f', b'0'..=b'9' | b'-' | b',' | b';', ..]
                ) =>
                {
                    return Err(statement
                        .line
                        .error(format!("{} is not an OBJ statement", quoted(word)), EXPORT_AGAIN));
                }
                _ => {}
            }
        }
        Ok(obj)
    }

    /// Counts vertices and triangles, and returns the number of objects.
    fn count_statements(&mut self, text: &str, file: &str) -> Result<usize, AssetError> {
        let (mut objects, mut triangles) = (0, 0);
        for statement in statements(text, file) {
            match statement.keyword() {
                "v" => self.has_colours |= statement.words().count() >= 6,
                "o" => objects += 1,
                "f" | "fo" => triangles += statement.words().count().saturating_sub(2),
                _ => {}
            }
            check_triangles(triangles, statement.line)?;
            if let Some(kind) = KINDS.iter().position(|&(keyword, _)| keyword == statement.keyword()) {
                self.totals[kind] += 1;
            }
        }
        Ok(objects)
    }

    fn add_vertex(&mut self, kind: usize, statement: &Statement) -> Result<(), AssetError> {
        let (noun, least) = (KINDS[kind].1, [3, 1, 3][kind]);
        // The numbers are x y z r g b. In a vertex with only four, the last is a weight that only curves use.
        let mut numbers = [0.0, 0.0, 0.0, 1.0, 1.0, 1.0];
        let count = statement.words().count();
        for (number, word) in numbers.iter_mut().zip(statement.words()).take(if count < 6 { 3 } else { 6 }) {
            // A broken normal or UV can be replaced later; a broken position cannot.
            *number = if kind != 0 && is_non_finite(word) { f64::NAN } else { statement.line.number(word)? };
        }
        if count < least {
            return Err(statement.line.error(format!("a {noun} has {count} of its {least} numbers"), EXPORT_AGAIN));
        }
        match kind {
            0 => {
                self.positions.push(DVec3::from_slice(&numbers));
                self.colours.extend(self.has_colours.then(|| DVec3::from_slice(&numbers[3..])));
            }
            1 => self.uvs.push(DVec2::from_slice(&numbers)),
            _ => self.normals.push(DVec3::from_slice(&numbers)),
        }
        self.seen[kind] += 1;
        Ok(())
    }

    fn read_corners(&self, statement: &Statement, corners: &mut Vec<Corner>) -> Result<(), AssetError> {
        corners.clear();
        for word in statement.words() {
            let mut corner = [0; 3];
            for (kind, index) in word.splitn(3, '/').enumerate() {
                // Exporters leave in the indices of attributes that they were told not to write.
                if kind == 0 || !(index.is_empty() || index == "0" || self.totals[kind] == 0) {
                    corner[kind] =
                        self.resolve(kind, index).map_err(|cause| statement.line.error(cause, EXPORT_AGAIN))?;
                }
            }
            corners.push(corner);
            if corners.len() > MAX_FACE_CORNERS {
                let cause = format!("a face has more than {MAX_FACE_CORNERS} corners");
                return Err(statement.line.error(cause, "export with faces triangulated"));
            }
        }
        Ok(())
    }

    fn resolve(&self, kind: usize, word: &str) -> Result<usize, String> {
        let (noun, total) = (KINDS[kind].1, self.totals[kind]);
        let index: i64 = word.parse().map_err(|_| format!("{} is not the index of a {noun}", quoted(word)))?;
        let absolute = if index < 0 { self.seen[kind] as i64 + 1 + index } else { index };
        let found = usize::try_from(absolute).ok().filter(|index| (1..=total).contains(index));
        found.ok_or_else(|| format!("a face uses {noun} {index}, and the file has {total}, counted from 1"))
    }
}

/// Returns the node's name for a `g` statement. Houdini lists `inside` or `outside` beside the name of a face's piece,
/// so those words are dropped.
fn group_name(names: &str, stem: &str) -> String {
    let names: Vec<_> = names.split_whitespace().filter(|&name| name != "inside" && name != "outside").collect();
    if names.is_empty() { stem.into() } else { names.join(" ") }
}
