use std::fs;

use shatterbench_results::{Damage, Results, ResultsError, Run, Warning, claim_folder, claim_numbered_folder};

use crate::{folder_of, run_of};

fn runs() -> [Run; 2] {
    [run_of(&[1.5, 2.5, 8.0], Some(2)), run_of(&[1.0, 3.0, 9.5], Some(2))]
}

/// Reads a folder of `planned` runs after one of its files was changed.
fn read_after(file: &str, planned: u32, change: impl Fn(String) -> Vec<u8>) -> Result<Results, ResultsError> {
    let folder = folder_of(&runs(), planned, None);
    let path = folder.path().join(file);
    fs::write(&path, change(fs::read_to_string(&path).unwrap())).unwrap();
    Results::read(folder.path())
}

/// Returns the file as a German spreadsheet saves it after a sort.
fn saved_by_a_spreadsheet(text: &str) -> String {
    let mut rows: Vec<_> =
        csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes()).into_records().flatten().collect();
    rows[1..].reverse();
    let cell = |cell: &str| {
        if cell.parse::<f64>().is_ok() {
            cell.replace('.', ",")
        } else {
            format!("\"{}\"", cell.trim_start_matches('\'').replace('"', "\"\""))
        }
    };
    let mut lines: Vec<String> =
        rows.iter().map(|row| row.iter().rev().map(cell).collect::<Vec<_>>().join(";")).collect();
    lines[0] = lines[0].to_uppercase();
    format!("Messung;;\r\n\r\n{}\r\n;;;\r\n", lines.join("\r\n\r\n"))
}

#[test]
fn runs_come_back_as_they_were_written() {
    let folder = folder_of(&runs(), 2, None);
    assert_eq!(Results::read(folder.path()).unwrap().cases[0].runs(), runs());
    let events = fs::read_to_string(folder.path().join("events.csv")).unwrap();
    assert!(
        events.contains(
            "\n\"'=SUM(1;2), \"\"fenêtre\"\"\",swap,deck,0,2,break,'-pane,0.5000,-1.0000,2.0000,0,15,shot.0\n"
        ),
        "{events}"
    );
}

#[test]
fn events_without_the_column_of_causes_still_open() {
    let results = read_after("events.csv", 2, |text| text.replace(",cause", "").replace(",shot.0", "").into()).unwrap();
    let event = &results.cases[0].events()[0];
    assert_eq!((event.pieces, &event.cause), (Some(15), &None));
}

#[test]
fn folders_that_share_a_label_are_told_apart_by_their_names() {
    let folders = [0, 1].map(|_| folder_of(&runs(), 2, None));
    let paths = folders.each_ref().map(|folder| folder.path().to_owned());
    let labels =
        |paths| Vec::from_iter(Results::read_side_by_side(paths).unwrap().into_iter().map(|it| it.manifest.label));
    assert_eq!(labels(&paths), paths.each_ref().map(|path| path.file_name().unwrap().to_str().unwrap()));
    assert_eq!(labels(&paths[..1]), [""]);
}

#[test]
fn csv_files_read_after_a_spreadsheet_saved_them() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.chars().map(|c| c as u8).collect(),
    ];
    for (file, encode) in
        ["frames.csv", "events.csv"].into_iter().flat_map(|file| encodings.map(|encode| (file, encode)))
    {
        let results = read_after(file, 2, |text| encode(&saved_by_a_spreadsheet(&text))).unwrap();
        assert_eq!(results.cases[0].runs(), runs());
    }
}

#[test]
fn names_read_in_another_letter_case() {
    assert_eq!(read_after("frames.csv", 2, |text| text.to_uppercase().into()).unwrap().cases[0].runs(), runs());
}

#[test]
fn a_job_killed_at_any_byte_of_a_run_keeps_the_runs_before() {
    let whole = fs::read(folder_of(&[runs(), runs()].concat()[..3], 3, None).path().join("frames.csv")).unwrap();
    let folder = folder_of(&runs(), 3, None);
    let path = folder.path().join("frames.csv");
    for length in fs::read(&path).unwrap().len()..=whole.len() {
        fs::write(&path, &whole[..length]).unwrap();
        let results = Results::read(folder.path()).unwrap();
        assert_eq!(results.cases[0].runs(), runs());
        let reason = "the job stopped before this run was saved".into();
        assert_eq!(
            results.manifest.missing_runs(),
            [Warning::MissingRuns { case: crate::run_id(2).case, runs: vec![2], reason }]
        );
    }
}

#[test]
fn damage_is_refused_with_its_place() {
    for (file, from, to, expected) in [
        ("frames.csv", "0.625000,0.625000", "0.625000,abc", "frames.csv:3: `physics_ms` is \"abc\""),
        ("frames.csv", "0.625000,0.625000", "0.625000,NaN", "frames.csv:3: `physics_ms` is \"NaN\""),
        ("frames.csv", "0.625000,0.625000", "-1,0.625000", "frames.csv:3: `script_ms` is \"-1\""),
        ("frames.csv", "0.625000,0.625000", "625,0.625000", "frames.csv:3: the phases sum to"),
        ("frames.csv", ",1200\n", ",\"1,200\"\n", "frames.csv:2: `triangles`"),
        ("frames.csv", "deck,1,2,", "deck,1,1,", "run 1 needs one row for each of its 3 frames"),
        ("frames.csv", "deck,1,2,", "deck,7,2,", "frames.csv:7: run.json does not list"),
        ("frames.csv", "render_ms", "draw_ms", "no column `render_ms`"),
        ("events.csv", "deck,1,2,", "deck,1,3,", "events.csv:3: the run has no frame 3"),
        ("run.json", "\"format\": 1", "\"format\": 2", "format 2"),
        ("run.json", "\"seed\": 0", "\"seed\": ", "line"),
    ] {
        let error = read_after(file, 2, |text| text.replacen(from, to, 1).into()).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    for file in ["frames.csv", "events.csv"] {
        let without_last_row = |text: String| text.trim_end().rsplit_once('\n').unwrap().0.into();
        assert!(read_after(file, 2, without_last_row).unwrap_err().to_string().contains("run 1"));
    }
}

#[test]
fn damaged_pictures_cost_only_a_warning() {
    let folder = folder_of(&runs(), 2, None);
    fs::write(folder.path().join("pictures.json"), "[{").unwrap();
    let results = Results::read(folder.path()).unwrap();
    assert!(matches!(results.manifest.caveats()[0], Warning::Damaged(Damage::MediaList { file: "pictures.json", .. })));
    assert_eq!(results.cases[0].runs(), runs());
}

#[test]
fn a_folder_that_holds_anything_is_never_taken() {
    let parent = tempfile::tempdir().unwrap();
    let [first, second] = [(); 2].map(|()| claim_numbered_folder(parent.path(), "noon").unwrap());
    assert_eq!([&first, &second], [&parent.path().join("noon"), &parent.path().join("noon-2")]);
    assert!(claim_folder(&first).is_ok());
    fs::write(first.join("notes.txt"), "mine").unwrap();
    assert!(claim_folder(&first).is_err() && claim_folder(&first.join("notes.txt")).is_err());
}
