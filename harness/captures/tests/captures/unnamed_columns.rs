//! Headers with empty cells.

use super::{assert_refused, frames_and_warnings};

#[test]
fn empty_header_cells_are_columns_without_a_name_at_any_delimiter() {
    for text in [
        "n,frame_ms,,,\n1,10,0,7,0\n2,20.5,0,7,0\n3,30,0,7,0\n",
        "n,frame_ms,,,\n1,10\n2,20.5,,\n3,30,,,\n",
        "n,frame_ms,,\n1,10,,\n2,20.5,,door opens\n3,30,,\n",
        "n,frame_ms\n1,10,,\n2,20.5,\n3,30,,,\n",
        "n,frame_ms, ,\"\"\n1,10,4,5\n2,20.5,4\n3,30\n",
        ",,frame_ms\n0,a,10\n1,b,20.5\n2,c,30\n",
        "n,,,frame_ms,\n1,5,,10,\n2,5,,20.5,\n3,5,,30,\n",
        "frame_ms,,\n10,1.5,2\n20.5,1.5,2\n30,1.5,2\n",
        "Application,MsBetweenPresents,,\ng.exe,10,3,0\ng.exe,20.5,3,0\ng.exe,30,3,0",
    ] {
        for delimiter in [",", ";", "\t", "|"] {
            let text = text.replace(',', delimiter);
            assert_eq!(frames_and_warnings(&text), (vec![10.0, 20.5, 30.0], String::new()), "{text}");
        }
    }
    assert_eq!(frames_and_warnings("frame_ms;;\n10;1;2\n20,5;1;2\n").0, [10.0, 20.5]);
}

#[test]
fn an_empty_header_cell_does_not_hide_a_comma_inside_a_number() {
    for text in [
        "n,frame_ms,\n1,16,5\n2,17,25\n",
        "frame_ms,\n16,\n17,25\n",
        "n,frame_ms,\n999,16.5,\n1,200,16.5\n",
        "n,frame_ms,\n999,16.5,\n1,200,16.5,\n",
        "n,frame_ms\n1,16,5\n",
    ] {
        assert_refused(text, "naming the extra cells would then give a wrong frame rate");
    }
}
