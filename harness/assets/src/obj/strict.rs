//! Checks an OBJ file, and rewrites it in the form that tobj reads rightly.
//!
//! tobj gives no line with an error, takes a polyline for a face, and shifts attributes to the wrong
//! vertices where only some faces or vertices have them. So each kind of face gets a group of its own.

use std::collections::HashMap;
use std::fmt::Write;

use super::statements::{Statement, statements};
use crate::error::{AssetError, EXPORT_AGAIN, quoted};
use crate::limits::{MAX_FACE_CORNERS, check_triangles};
use crate::text::is_non_finite;

/// What the faces of one group share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Batch {
    pub node: usize,
    pub material: usize,
    /// A position, texture coordinates and a normal.
    has: [bool; 3],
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

#[derive(Default)]
pub(super) struct StrictObj {
    /// All vertices, then one group for each of `batches`.
    pub text: String,
    pub batches: Vec<Batch>,
    pub nodes: Names,
    /// Faces before any `usemtl` have the empty name.
    pub materials: Names,
    pub libraries: Names,
    pub has_lines: bool,
    /// How many positions, texture coordinates and normals the file has, and how many came so far.
    totals: [usize; 3],
    seen: [usize; 3],
    has_colours: bool,
}

const KINDS: [(&str, &str); 3] = [("v", "vertex"), ("vt", "texture coordinate"), ("vn", "normal")];

impl StrictObj {
    pub(super) fn new(text: &str, file: &str, stem: &str) -> Result<Self, AssetError> {
        let mut obj = Self::default();
        let objects = obj.survey(text, file)?;
        let (mut node, mut material) = (obj.nodes.number(stem), obj.materials.number(""));
        let (mut groups, mut numbers, mut corners) = (Vec::<String>::new(), HashMap::new(), Vec::new());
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
                    let batch = Batch { node, material, has };
                    let group = *numbers.entry(batch).or_insert_with(|| {
                        obj.batches.push(batch);
                        groups.push("g batch\n".into());
                        groups.len() - 1
                    });
                    write_face(&mut groups[group], &corners, has);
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
        obj.text.extend(groups);
        Ok(obj)
    }

    /// Counts vertices and triangles, and returns the number of objects.
    fn survey(&mut self, text: &str, file: &str) -> Result<usize, AssetError> {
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
        let (keyword, noun) = KINDS[kind];
        // x y z r g b; a fourth number is a weight that only curves use.
        let mut numbers = if kind == 0 { ["0", "0", "0", "1", "1", "1"] } else { ["0"; 6] };
        let count = statement.words().count();
        for (number, word) in numbers.iter_mut().zip(statement.words()).take(if count < 6 { 3 } else { 6 }) {
            // A broken normal or UV can be replaced later; a broken position cannot.
            *number =
                if kind != 0 && is_non_finite(word) { "nan" } else { statement.line.number(word).map(|_| word)? };
        }
        let (least, written) = [(3, if self.has_colours { 6 } else { 3 }), (1, 2), (3, 3)][kind];
        if count < least {
            return Err(statement.line.error(format!("a {noun} has {count} of its {least} numbers"), EXPORT_AGAIN));
        }
        self.text.push_str(keyword);
        self.text.extend(numbers[..written].iter().flat_map(|number| [" ", number]));
        self.text.push('\n');
        self.seen[kind] += 1;
        Ok(())
    }

    /// Each corner's three indices, counted from 1, with 0 for none.
    fn read_corners(&self, statement: &Statement, corners: &mut Vec<[usize; 3]>) -> Result<(), AssetError> {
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

/// Houdini lists `inside` or `outside` beside the name of a face's piece.
fn group_name(names: &str, stem: &str) -> String {
    let names: Vec<_> = names.split_whitespace().filter(|&name| name != "inside" && name != "outside").collect();
    if names.is_empty() { stem.into() } else { names.join(" ") }
}

fn write_face(text: &mut String, corners: &[[usize; 3]], has: [bool; 3]) {
    text.push('f');
    for [position, uv, normal] in corners {
        let written = match has {
            [_, true, true] => write!(text, " {position}/{uv}/{normal}"),
            [_, true, false] => write!(text, " {position}/{uv}"),
            [_, false, true] => write!(text, " {position}//{normal}"),
            [_, false, false] => write!(text, " {position}"),
        };
        written.expect("writing to a string cannot fail");
    }
    text.push('\n');
}
