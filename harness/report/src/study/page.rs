//! The page that participants get. The clips are inside it, so that it works alone and no download can make one
//! stutter.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use shatterbench_results::study::{FORMAT, Key, MAX_COMMENT_CHARS, Question};

use super::BlindClip;

/// Returns the HTML of the page that participants get. `clips` must be in the order of the key's names.
pub fn study_page(key: &Key, clips: &[BlindClip; 2]) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="robots" content="noindex";
                link rel="icon" href="data:,";
                title { "Two clips, five questions" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body data-format=(FORMAT) data-study=(key.study) {
                main {
                    h1 { "Two clips, five questions" }
                    p {
                        "Watch both clips as often as you like, then say what you think. There are no right answers. "
                        "This page sends nothing: it saves your answers as a file, which holds nothing about you."
                    }
                    p #waiting { "Loading… If this line stays, open the file in a web browser with JavaScript on." }
                    div #study hidden {
                        div.clips { (player("A")) (player("B")) }
                        (form(key))
                    }
                }
                @for (number, clip) in (1..).zip(key.page_order().map(|place| &clips[place])) {
                    script #{ "still-" (number) } type="text/plain" { (BASE64_STANDARD.encode(&clip.first_frame)) }
                    script #{ "clip-" (number) } type="text/plain" { (BASE64_STANDARD.encode(&clip.whole)) }
                }
                script type="module" { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.into_string()
}

fn player(letter: &str) -> Markup {
    html! {
        section aria-labelledby={ "title-" (letter) } {
            h2 #{ "title-" (letter) } { "Clip " (letter) }
            img #{ "screen-" (letter) } alt={ "Clip " (letter) ", in which something breaks. It has no sound." };
            p.buttons {
                button.main #{ "play-" (letter) } type="button" { "Play " (letter) }
                button #{ "stop-" (letter) } type="button" { "Stop " (letter) }
            }
        }
    }
}

fn form(key: &Key) -> Markup {
    html! {
        // A reload draws a new order of the clips, so the browser must not restore the previous answers.
        form #answers autocomplete="off" novalidate {
            h2 { "Your answers" }
            @for (number, question) in (1..).zip(Question::ALL) {
                @let name = question.name();
                div.question role="radiogroup" aria-required="true" aria-labelledby=(name) {
                    p #(name) { (number) ". " (key.wording(question)) }
                    @for (value, text) in [("A", "A"), ("B", "B"), ("none", "No preference")] {
                        label { input type="radio" name=(name) value=(value); (text) }
                    }
                }
            }
            p.question { label for="comment" { "Why? Anything else that you noticed? (optional)" } }
            textarea #comment rows="4" maxlength=(MAX_COMMENT_CHARS) {}
            p #problem role="alert" {}
            p.buttons { button.main #save type="submit" { "Save my answers" } }
        }
        section #saved hidden tabindex="-1" aria-labelledby="thanks" {
            h2 #thanks { "Thank you" }
            p { "Look for " b #file-name {} " in your downloads, and send it to the person who asked you." }
            p { label for="copy" { "If no file was saved, send them this text instead:" } }
            textarea #copy rows="6" readonly {}
            p.buttons { button #next type="button" { "Start again for another person" } }
        }
    }
}
