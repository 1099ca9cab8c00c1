//! Tests of `study new`, and of its page in a browser. The clips are plain colours, and every answer is synthetic.

use std::collections::HashSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::browser::{Browser, wait_for};
use crate::support::{Scratch, assert_contains, exits};

pub(crate) const NEW: &str = "study new prefab.gif voronoi.gif --out study";
pub(crate) const QUESTIONS: [&str; 5] = ["realism", "material", "speed", "preference", "games"];
const DARK_RED: [u8; 3] = [90, 0, 0];
const DARK_BLUE: [u8; 3] = [0, 0, 90];
const WHITE: [u8; 3] = [250, 250, 250];
const RED: [u8; 3] = [200, 0, 0];
const BLUE: [u8; 3] = [0, 0, 200];
/// How long each picture of a clip is shown, in hundredths of a second.
const DELAYS: [u16; 3] = [2, 100, 7];

/// Returns a folder with two clips that go from dark through white to bright, in red (prefab) and in blue (voronoi).
/// Each names its method in a GIF comment.
pub(crate) fn with_clips() -> Scratch {
    let scratch = Scratch::new();
    for (name, start, end) in [("prefab", DARK_RED, RED), ("voronoi", DARK_BLUE, BLUE)] {
        let file = std::fs::File::create(scratch.path(&format!("{name}.gif"))).unwrap();
        let mut clip = gif::Encoder::new(file, 64, 36, &[start, WHITE, end].concat()).unwrap();
        clip.set_repeat(gif::Repeat::Infinite).unwrap();
        for (index, delay) in (0..).zip(DELAYS) {
            clip.write_raw_extension(gif::Extension::Comment.into(), &[name.as_bytes()]).unwrap();
            let frame = gif::Frame::from_indexed_pixels(64, 36, vec![index; 64 * 36], None);
            clip.write_frame(&gif::Frame { delay, ..frame }).unwrap();
        }
    }
    scratch
}

fn embedded(page: &str, id: &str) -> String {
    page.split(&format!("id=\"{id}\"")).nth(1).unwrap().split(['>', '<']).nth(1).unwrap().into()
}

pub(crate) fn nothing_that_is_handed_out_names_a_method() {
    let scratch = with_clips();
    let mut first_clips = HashSet::new();
    // The chance that all 40 studies put the same clip first is 1 in 2^39.
    for number in 0..40 {
        exits(0, scratch.shatterbench(&format!("{NEW}{number}")));
        assert_eq!(scratch.files_in(&format!("study{number}")), ["index.html"]);
        let page = scratch.read(&format!("study{number}/index.html"));
        for method in shatterbench::built_in_methods() {
            assert!(!page.to_lowercase().contains(method.name()), "{}", method.name());
        }
        let clip = BASE64_STANDARD.decode(embedded(&page, "clip-1")).unwrap();
        let text = String::from_utf8_lossy(&clip);
        assert!(["prefab", "voronoi", "NETSCAPE"].iter().all(|word| !text.contains(word)));

        let name = scratch.json(&format!("study{number}-key.json"))["clip_1"].take();
        let decoder = gif::Decoder::new(&clip[..]).unwrap();
        assert_eq!(decoder.global_palette().unwrap()[6..9], if name == "prefab" { RED } else { BLUE });
        assert_eq!(decoder.into_iter().map(|frame| frame.unwrap().delay).collect::<Vec<_>>(), DELAYS);
        first_clips.insert(name);
    }
    assert_eq!(first_clips.len(), 2);
}

pub(crate) fn a_study_that_would_leak_or_lose_its_key_is_refused() {
    let scratch = with_clips();
    let whole = std::fs::read(scratch.path("prefab.gif")).unwrap();
    std::fs::write(scratch.path("cut.gif"), &whole[..whole.len() - 9]).unwrap();
    scratch.write("text.gif", "a note");
    scratch.write("old-key.json", "mine");
    let before = scratch.files_in(".");
    for (arguments, expected) in [
        ("prefab.gif voronoi.gif --out s --key x/../s/key.json", "inside the folder"),
        ("prefab.gif voronoi.gif --out old", "old-key.json: already exists"),
        ("prefab.gif voronoi.gif --out s --name one", "--name gave 1"),
        ("prefab.gif ./prefab.gif --out s", "both clips are named `prefab`"),
        ("prefab.gif cut.gif --out s", "cut.gif: is a damaged GIF"),
        ("prefab.gif text.gif --out s", "text.gif: is not a GIF"),
        ("prefab.gif absent.gif --out s", "absent.gif: cannot read"),
    ] {
        assert_contains(&exits(2, scratch.shatterbench(&format!("study new {arguments}"))).stderr, expected);
        assert_eq!(scratch.files_in("."), before);
    }
    let warned = exits(0, scratch.shatterbench(&format!("{NEW}-of-Voronoi"))).stderr;
    assert_contains(&warned, "The folder's name has `voronoi` in it");
}

/// Plays a clip to its end, and returns the colour of its last picture.
fn watch(browser: &mut Browser, letter: &str) -> [u8; 3] {
    browser.click(&format!("#play-{letter}"));
    let screen = format!("#screen-{letter}");
    wait_for("the clip's end", || Some(browser.colour(&screen)).filter(|colour| [RED, BLUE].contains(colour)))
}

fn still_of_a(browser: &mut Browser) -> [u8; 3] {
    let is_dark = |colour: &[u8; 3]| [DARK_RED, DARK_BLUE].contains(colour);
    wait_for("the first frame", || Some(browser.colour("#screen-A")).filter(is_dark))
}

fn wait_for_a_new_page(browser: &mut Browser) {
    wait_for("the page", || (browser.value("!window.isOld && !study.hidden") == true).then_some(()));
    browser.value("window.isOld = true");
}

fn assert_save_is_refused(browser: &mut Browser, expected: &str) {
    browser.click("#save");
    assert_contains(browser.value("problem.textContent").as_str().unwrap(), expected);
}

pub(crate) fn the_page_is_filled_in_and_saved_in_a_browser_and_tallied() {
    const COMMENT: &str = "synthetic: <b>é</b> \"quoted\" 🙂";
    let scratch = with_clips();
    exits(0, scratch.shatterbench(&format!("{NEW} --material <i>glass")));
    std::fs::create_dir(scratch.path("saved")).unwrap();
    let browser = &mut Browser::start(&scratch.path("browser"), &scratch.path("saved"));
    browser.call("Page.navigate", json!({ "url": format!("file://{}", scratch.path("study/index.html").display()) }));
    wait_for_a_new_page(browser);
    assert_eq!(browser.value("document.documentElement.scrollWidth"), 360);
    assert_contains(browser.value("document.body.innerText").as_str().unwrap(), "like real <i>glass?");

    assert_save_is_refused(browser, "play clip A");
    watch(browser, "A");
    // On a busy machine the screenshots may miss the second of white, so the clip is played until one catches it.
    wait_for("a replay", || {
        browser.click("#play-A");
        (0..5).any(|_| browser.colour("#screen-A") == WHITE).then_some(())
    });
    browser.click("#stop-A");
    let first_order = still_of_a(browser);
    assert_save_is_refused(browser, "play clip B");

    // Each order of the clips gets one synthetic participant. Both prefer blue, but find red faster.
    for viewer in 0..2 {
        // The chance that 40 page loads all keep the first order is 1 in 2^40.
        let mut loads = 0..40;
        while viewer == 1 && still_of_a(browser) == first_order {
            loads.next().expect("the order never changes");
            browser.call("Page.reload", json!({}));
            wait_for_a_new_page(browser);
        }
        let colours = ["A", "B"].map(|letter| watch(browser, letter));
        assert_ne!(colours[0], colours[1]);
        let [blue, red] = if colours[0] == BLUE { ["A", "B"] } else { ["B", "A"] };
        assert_save_is_refused(browser, "question 1");
        for (question, choice) in QUESTIONS.iter().zip([blue, "none", red, blue, blue]) {
            browser.click(&format!("[name={question}][value={choice}]"));
        }
        browser.click("#comment");
        browser.call("Input.insertText", json!({ "text": COMMENT }));
        browser.click("#save");
        let file =
            format!("saved/{}", browser.value("document.getElementById('file-name').textContent").as_str().unwrap());
        let text = browser.value("document.getElementById('copy').value");
        wait_for("the download", || std::fs::read_to_string(scratch.path(&file)).ok().filter(|saved| text == *saved));
        browser.click("#next");
        wait_for_a_new_page(browser);
    }

    exits(0, scratch.shatterbench("study tally saved --key study-key.json --out tally"));
    let viewers = scratch.rows("tally/viewers.csv");
    assert_eq!(viewers.len(), 2);
    assert_ne!(viewers[0].text("shown_as_a"), viewers[1].text("shown_as_a"));
    for viewer in &viewers {
        assert_eq!(QUESTIONS.map(|question| viewer.text(question)), ["voronoi", "", "prefab", "voronoi", "voronoi"]);
        assert_eq!(viewer.text("comment"), COMMENT);
    }
}
