use crate::support::*;

const BRICK: [f32; 3] = [1.0, 2.0, 3.0];

#[test]
fn text_is_read_in_any_case_and_spacing() {
    let text = ascii_stl("brick", [0.0; 3], BRICK);
    for variant in [
        text.to_uppercase(),
        text.replace('\n', " "),
        text.replace('\n', "\r").replace(' ', "\t"),
        format!("\u{feff}\n  {text}\0\0"),
        text.replace("end", "end ").replace("normal 0 0 0", "normal -nan(ind) 1.#QNAN nan"),
        text.replace(" brick", ""),
    ] {
        let model = read("brick.STL", &variant).unwrap();
        assert_near(volume(&model), 6.0);
        assert!(model.nodes[0].name.eq_ignore_ascii_case("brick") && !model.has_units);
    }
}

#[test]
fn each_solid_is_a_node() {
    let model = read("a.stl", ascii_stl("a", [0.0; 3], BRICK) + &ascii_stl("b c", [4.0; 3], [5.0; 3])).unwrap();
    assert_eq!(names(&model), ["a", "b c"]);
    assert_near(volume(&model), 7.0);
}

#[test]
fn a_binary_file_may_start_with_solid_and_have_bytes_at_its_end() {
    for header in ["", "solid brick\n"] {
        for extra in [0, 2, 120] {
            let model = read("a.stl", [binary_stl(header, BRICK), vec![b' '; extra]].concat()).unwrap();
            assert_near(volume(&model), 6.0);
            assert_eq!(model.warnings.len(), usize::from(extra >= 50));
        }
    }
}

#[test]
fn a_damaged_file_is_refused() {
    let text = ascii_stl("a", [0.0; 3], BRICK);
    assert_refused(read("a.stl", &binary_stl("solid a", BRICK)[..600]), &["announces 12 triangles and holds 10"]);
    assert_refused(read("a.stl", binary_stl("", [1.0, f32::NAN, 1.0])), &["NaN"]);
    assert_refused(read("a.stl", text.replace("endsolid a\n", "")), &["a.stl:85", "cut short"]);
    assert_refused(read("a.stl", text.replace("2e0", "2,0e0")), &["a.stl:5", "decimal comma"]);
    assert_refused(read("a.stl", text.replace("endloop", "vertex 0 0 0")), &["a.stl:7", "expected `endloop`"]);
}
