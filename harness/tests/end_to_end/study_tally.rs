//! Tests of `study tally`, on synthetic answers.

use serde_json::{Value, json};

use crate::study_page::{NEW, QUESTIONS, with_clips};
use crate::support::{Scratch, assert_contains, exits};

const TALLY: &str = "study tally answers --key study-key.json";

/// Returns one participant's answer file. Those with an even number saw clip 1 as A. A choice is a clip's name, a
/// letter or `none`.
fn answers(key: &Value, viewer: usize, choices: [&str; 5]) -> Value {
    let letters = choices.map(|choice| match choice {
        "A" | "B" | "none" => choice,
        name if (key["clip_1"] == name) == viewer.is_multiple_of(2) => "A",
        _ => "B",
    });
    json!({
        "format": 1,
        "study": key["study"],
        "viewer": format!("{viewer:016x}"),
        "clip_shown_as_a": 1 + viewer % 2,
        "answers": Value::from_iter(QUESTIONS.into_iter().zip(letters)),
        "comment": "=synthetic | <b>",
    })
}

fn study(arguments: &str) -> (Scratch, Value) {
    let scratch = with_clips();
    exits(0, scratch.shatterbench(&format!("{NEW} {arguments}")));
    let key = scratch.json("study-key.json");
    (scratch, key)
}

pub(crate) fn sixteen_against_three_gives_the_exact_p_and_a_choice_by_letter_shows_as_order() {
    let (scratch, key) = study("--name <swap> --name runtime");
    for viewer in 0..20 {
        let liked = [["runtime"; 16].as_slice(), &["<swap>"; 3], &["none"]].concat()[viewer];
        // Without Holm's correction, 15 choices against 5 have a p of 0.041.
        let slight = if viewer < 15 { "runtime" } else { "<swap>" };
        let file = answers(&key, viewer, ["A", "none", "<swap>", liked, slight]);
        scratch.write(&format!("answers/{viewer}.json"), &file.to_string());
    }
    // One file is sent again, through a program that changes the line ends and the name.
    let again = format!("\u{feff}{:#}", scratch.json("answers/0.json")).replace('\n', "\r\n");
    scratch.write("answers/mail/0 (1).json.txt", &again);
    scratch.write("answers/.DS_Store", "");

    let output = exits(0, scratch.shatterbench(&format!("{TALLY} answers/3.json --out tally")));
    output.assert_is_tidy();
    assert_contains(&output.stderr, "0 (1).json.txt: repeats another file");
    for expected in [
        "Of 20 viewers, 16 preferred runtime, 3 preferred <swap> and 1 had no preference",
        "clear preference for runtime (p = 0.0044)",
        "Clear leads on the other questions: <swap> on speed.",
        "The order swayed the answers on realism:",
    ] {
        assert_contains(&output.stdout, expected);
    }
    let rows = scratch.rows("tally/tally.csv");
    let counts = |row: usize| ["chose_first", "chose_second", "no_preference"].map(|column| rows[row].text(column));
    assert_eq!([counts(0), counts(1), counts(3)], [["10", "10", "0"], ["0", "0", "20"], ["3", "16", "1"]]);
    // Of the 2^19 ways to toss 19 coins, 1 + 19 + 171 + 969 have at most three heads.
    assert!((rows[3].number("p") - 2.0 * 1160.0 / 524_288.0).abs() < 1e-8);
    assert_eq!([rows[1].text("p"), rows[1].text("first_share"), rows[0].text("chose_a")], ["", "", "20"]);

    assert_eq!(scratch.rows("tally/viewers.csv")[0].text("comment"), "'=synthetic | <b>");
    assert_contains(&scratch.read("tally/tally.md"), r"| =synthetic \| &lt;b\> |");
    assert_eq!(scratch.files_in("tally/plots"), ["answers.svg", "order.svg", "shares.svg"]);
    let plot = scratch.read("tally/plots/shares.svg");
    let plot = roxmltree::Document::parse(&plot).unwrap();
    let text: String = plot.descendants().filter_map(|node| node.text()).collect();
    assert_contains(&text, "who chose <swap>");
    assert_contains(&text, "p = 0.0044");
}

pub(crate) fn foreign_damaged_and_changed_files_are_refused_by_name() {
    let (scratch, key) = study("");
    let good = |viewer| answers(&key, viewer, ["A"; 5]).to_string();
    scratch.write("answers/good.json", &good(0));
    let bad = [
        ("foreign", good(1).replace(key["study"].as_str().unwrap(), "00"), "belongs to another study"),
        ("cut", good(2)[..90].into(), "is not an answer file, or is damaged: EOF"),
        ("empty", String::new(), "is not an answer file"),
        ("huge", good(3) + &" ".repeat(70_000), "is not an answer file, or is damaged: it is not a file of at most"),
        ("letter", good(4).replacen("\"A\"", "\"C\"", 1), "is not an answer file, or is damaged: unknown variant `C`"),
        ("short", good(5).replace("\"speed\":\"A\"", "\"sped\":\"A\""), "is not an answer file"),
        ("order", good(6).replace("as_a\":1", "as_a\":0"), "is damaged: `clip_shown_as_a`"),
        ("newer", good(7).replace("format\":1", "format\":2"), "has format 2"),
        ("original", good(8), "is from the same viewer as"),
        ("changed", good(8).replace("\"A\"", "\"B\""), "is from the same viewer as"),
    ];
    bad.iter().for_each(|(name, text, _)| scratch.write(&format!("answers/{name}.json"), text));
    let refused = exits(2, scratch.shatterbench(&format!("{TALLY} --out tally"))).stderr;
    assert!(!scratch.path("tally").exists() && !refused.contains("good.json"));
    let skipped = exits(0, scratch.shatterbench(&format!("{TALLY} --skip-refused --out tally"))).stdout;
    assert_contains(&skipped, "Of 1 viewer, ");
    assert_contains(&skipped, "too few to tell");
    for (name, _, cause) in bad {
        assert_contains(&refused, &format!("{name}.json: {cause}"));
        assert_contains(&scratch.read("tally/tally.md"), &format!("{name}.json: "));
    }
    for (arguments, expected) in [
        ("answers --key answers/good.json", "good.json: is not a study's key"),
        ("study --key study-key.json", "there are no answers"),
        ("answers/good.json absent --key study-key.json --skip-refused", "absent: cannot read"),
    ] {
        assert_contains(&exits(2, scratch.shatterbench(&format!("study tally {arguments}"))).stderr, expected);
    }
}
