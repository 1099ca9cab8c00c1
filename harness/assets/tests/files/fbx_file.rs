//! Builds FBX files as text.

use shatterbench_assets::{AssetError, Model};

use crate::support::{self, QUADS, corners};

pub(crate) const ROOT: u32 = 0;
/// The ID of the geometry: a cube from (0, 0, 0) to (1, 1, 1), as six quads.
pub(crate) const CUBE: u32 = 1;

pub(crate) struct FbxFile {
    pub settings: String,
    /// The cube's layer elements.
    pub layers: String,
    objects: Vec<String>,
    connections: String,
}

impl FbxFile {
    /// Returns a file in metres with Y up, and with no node yet.
    pub(crate) fn new() -> Self {
        let settings = property("UnitScaleFactor", "100");
        Self { settings, layers: String::new(), objects: Vec::new(), connections: String::new() }
    }

    pub(crate) fn object(&mut self, kind: &str, name: &str, class: &str, fields: &str, properties: &str) -> u32 {
        let id = CUBE + 1 + self.objects.len() as u32;
        let body = format!("{fields}\nProperties70: {{\n{properties}}}\n");
        self.objects.push(format!("{kind}: {id}, \"{kind}::{name}\", \"{class}\" {{\n{body}}}\n"));
        id
    }

    pub(crate) fn connect(&mut self, child: u32, parent: u32) {
        self.connections += &format!("C: \"OO\",{child},{parent}\n");
    }

    pub(crate) fn group(&mut self, name: &str, parent: u32, properties: &str) -> u32 {
        let node = self.object("Model", name, "Null", "", properties);
        self.connect(node, parent);
        node
    }

    pub(crate) fn cube(&mut self, name: &str, parent: u32, properties: &str) -> u32 {
        let node = self.group(name, parent, properties);
        self.connect(CUBE, node);
        node
    }

    pub(crate) fn material(&mut self, name: &str, node: u32, properties: &str) -> u32 {
        let material = self.object("Material", name, "", "ShadingModel: \"phong\"", properties);
        self.connect(material, node);
        material
    }

    pub(crate) fn texture(&mut self, path: &str, material: u32, slot: &str, properties: &str) -> u32 {
        let texture = self.object("Texture", "map", "", &format!("RelativeFilename: \"{path}\""), properties);
        self.connections += &format!("C: \"OP\",{texture},{material},\"{slot}\"\n");
        texture
    }

    pub(crate) fn text(&self) -> String {
        let Self { settings, layers, objects, connections } = self;
        let (cube, objects) = (cube_fields(), objects.concat());
        format!(
            "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\n\
             GlobalSettings: {{\nProperties70: {{\n{settings}}}\n}}\n\
             Objects: {{\nGeometry: {CUBE}, \"Geometry::\", \"Mesh\" {{\n{cube}{layers}}}\n{objects}}}\n\
             Connections: {{\n{connections}}}\n"
        )
    }

    pub(crate) fn read(&self) -> Result<Model, AssetError> {
        support::read("model.fbx", self.text())
    }

    /// Returns a file of a cube with every attribute, and the IDs of its two materials. The last face has the second.
    pub(crate) fn full() -> (Self, [u32; 2]) {
        let mut file = Self::new();
        let corners = corners([0.0; 3], [1.0; 3]);
        let normals = corners.map(|corner| corner.map(|at| 2.0 * at - 1.0));
        let uvs = [corners.map(|[x, y, _]| [x, y / 4.0]), corners.map(|[_, y, z]| [y, z])];
        file.layers = [
            layer("Normal: 0", "", "ByVertice", array("Normals", normals.as_flattened())),
            layer("UV: 0", "paint", "ByVertice", array("UV", uvs[0].as_flattened())),
            layer("UV: 1", "light", "ByVertice", array("UV", uvs[1].as_flattened())),
            layer("Color: 0", "", "AllSame", array("Colors", &[1.0, 0.5, 0.0, 0.25])),
            layer("Material: 0", "", "ByPolygon", array("Materials", &[0, 0, 0, 0, 0, 1])),
        ]
        .concat();
        let node = file.cube("cube", ROOT, "");
        let wood = property("DiffuseColor", "0.5,0.25,1") + &property("DiffuseFactor", "0.5");
        let veil = property("TransparentColor", "1,1,1") + &property("TransparencyFactor", "0.25");
        let materials = [file.material("wood", node, &wood), file.material("veil", node, &veil)];
        (file, materials)
    }
}

pub(crate) fn property(name: &str, value: &str) -> String {
    format!("P: \"{name}\", \"\", \"\", \"A\",{value}\n")
}

/// Returns the fields of the cube's geometry, without its layer elements.
pub(crate) fn cube_fields() -> String {
    // The last corner of a face is stored as its complement.
    let faces = QUADS.map(|quad| quad.map(|corner| corner as i32)).map(|[a, b, c, d]| [a, b, c, !d]);
    array("Vertices", corners([0.0; 3], [1.0; 3]).as_flattened()) + &array("PolygonVertexIndex", faces.as_flattened())
}

fn array(name: &str, values: &[impl ToString]) -> String {
    let values: Vec<_> = values.iter().map(ToString::to_string).collect();
    format!("{name}: *{} {{\na: {}\n}}\n", values.len(), values.join(","))
}

fn layer(kind: &str, name: &str, mapping: &str, values: String) -> String {
    let mapping = format!("MappingInformationType: \"{mapping}\"\nReferenceInformationType: \"Direct\"");
    format!("LayerElement{kind} {{\nName: \"{name}\"\n{mapping}\n{values}}}\n")
}
