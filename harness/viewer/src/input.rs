//! What a person can ask for, and the keys that ask for it.

use bevy::math::Vec2;

/// One thing that a person does. Places and moves are shares of the picture, rightwards and downwards.
#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    /// The pointer is now here.
    Point(Vec2),
    /// The main button goes down.
    Press,
    /// It comes up.
    Release,
    /// Turns the camera round what it looks at.
    Turn(Vec2),
    /// Slides the camera sideways and up.
    Slide(Vec2),
    /// Steps forward: of the camera, or of a body that is held.
    Wheel(f32),
    /// One of the viewer's own keys.
    Command(Command),
    /// A key that the scene's triggers wait for.
    Trigger(String),
}

/// What the main button does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Fires a ball.
    Fire,
    /// Places a site.
    Sites,
    /// Drags and throws.
    Drag,
}

/// What one of the viewer's own keys does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Command {
    /// Changes what the main button does.
    Choose(Mode),
    /// Breaks the object at the placed sites.
    Shatter,
    /// Takes the latest site back.
    RemoveSite,
    /// Plays or pauses.
    Pause,
    /// Pauses, and runs one frame.
    Step,
    /// Goes to the next slower speed, and from the slowest to full speed.
    SlowDown,
    /// Goes back to the scene as it was opened.
    Reset,
    /// Goes back to frame 0 with the next method, and with what has happened as the script.
    NextMethod,
    /// Writes the scene so far to a new file.
    Save,
    /// Hides or shows the panels.
    Hide,
    /// Closes the window.
    Quit,
}

/// Each command's key, by its name in scenes, and its label on the screen.
pub(crate) const KEYS: [(&str, &str, Command); 13] = [
    ("1", "fire", Command::Choose(Mode::Fire)),
    ("2", "place sites", Command::Choose(Mode::Sites)),
    ("3", "drag and throw", Command::Choose(Mode::Drag)),
    ("Enter", "break at the sites", Command::Shatter),
    ("Backspace", "remove a site", Command::RemoveSite),
    ("Space", "play or pause", Command::Pause),
    ("N", "next frame", Command::Step),
    ("T", "slow down", Command::SlowDown),
    ("R", "reset", Command::Reset),
    ("M", "next method", Command::NextMethod),
    ("S", "save", Command::Save),
    ("H", "hide", Command::Hide),
    ("Escape", "quit", Command::Quit),
];

/// How far an arrow key moves the camera, as a share of the picture.
const ARROW_STEP: f32 = 0.02;

/// The modifiers that are down.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Modifiers {
    pub shift: bool,
    pub control: bool,
}

impl Input {
    /// A scene's triggers have the first claim on a key. With Control, it is always the viewer's.
    pub(crate) fn of_key(name: &str, modifiers: Modifiers, trigger_keys: &[String]) -> Option<Self> {
        if let Some(key) = trigger_keys.iter().find(|key| !modifiers.control && key.eq_ignore_ascii_case(name)) {
            return Some(Self::Trigger(key.clone()));
        }
        let arrow = |way: Vec2| if modifiers.shift { Self::Slide } else { Self::Turn }(way * -ARROW_STEP);
        Some(match name {
            "ArrowLeft" => arrow(Vec2::NEG_X),
            "ArrowRight" => arrow(Vec2::X),
            "ArrowUp" => arrow(Vec2::NEG_Y),
            "ArrowDown" => arrow(Vec2::Y),
            "+" | "=" => Self::Wheel(1.0),
            "-" => Self::Wheel(-1.0),
            _ => Self::Command(KEYS.iter().find(|(key, ..)| key.eq_ignore_ascii_case(name))?.2),
        })
    }

    /// Whether a key that is held down gives it again.
    pub(crate) fn repeats(&self) -> bool {
        matches!(self, Self::Turn(_) | Self::Slide(_) | Self::Wheel(_) | Self::Command(Command::Step))
    }

    /// Whether it loads the scene again, which takes a while.
    pub(crate) fn loads(&self) -> bool {
        matches!(self, Self::Command(Command::Reset | Command::NextMethod))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trigger_takes_a_key_and_control_gives_it_back() {
        let (plain, control) = (Modifiers::default(), Modifiers { control: true, shift: false });
        let taken = ["s".to_owned(), "space".to_owned()];
        assert_eq!(Input::of_key("s", plain, &[]), Some(Input::Command(Command::Save)));
        assert_eq!(Input::of_key("S", plain, &taken), Some(Input::Trigger("s".into())));
        assert_eq!(Input::of_key("Space", plain, &taken), Some(Input::Trigger("space".into())));
        assert_eq!(Input::of_key("s", control, &taken), Some(Input::Command(Command::Save)));
        assert_eq!(Input::of_key("x", plain, &taken), None);
    }
}
