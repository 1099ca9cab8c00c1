//! The viewer's inputs and commands, and their key bindings.

use bevy::math::Vec2;

/// One input from the user. Positions and movements are fractions of the picture's size, rightwards and downwards.
#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    /// The pointer moves to this position.
    Point(Vec2),
    /// The main mouse button is pressed.
    Press,
    /// The main mouse button is released.
    Release,
    /// Orbits the camera round the point that it looks at.
    Turn(Vec2),
    /// Pans the camera sideways and vertically.
    Slide(Vec2),
    /// Moves the camera forward by this many steps of the wheel, or the held body during a drag.
    Wheel(f32),
    /// One of the viewer's own keys.
    Command(Command),
    /// A key that the scene's triggers wait for.
    Trigger(String),
}

/// The action of the main mouse button.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Fires a ball.
    Fire,
    /// Places a site.
    Sites,
    /// Drags and throws a loose body.
    Drag,
}

/// The action of one of the viewer's own keys.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Command {
    /// Changes what the main button does.
    Choose(Mode),
    /// Breaks the object at the placed sites.
    Shatter,
    /// Removes the site that was placed last.
    RemoveSite,
    /// Plays or pauses.
    Pause,
    /// Pauses, and runs one frame.
    Step,
    /// Goes to the next slower speed, and from the slowest to full speed.
    SlowDown,
    /// Goes back to the scene as it was opened.
    Reset,
    /// Restarts at frame 0 with the next method, and with the play so far as the script.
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

/// The movement that one press of an arrow key stands for, as a fraction of the picture's size.
const ARROW_STEP: f32 = 0.02;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Modifiers {
    pub shift: bool,
    pub control: bool,
}

impl Input {
    /// Returns the input for a key. A scene's trigger takes precedence over the viewer's own binding, unless Control is
    /// held.
    pub(crate) fn of_key(name: &str, modifiers: Modifiers, trigger_keys: &[String]) -> Option<Self> {
        if let Some(key) = trigger_keys.iter().find(|key| !modifiers.control && key.eq_ignore_ascii_case(name)) {
            return Some(Self::Trigger(key.clone()));
        }
        let arrow = |direction: Vec2| if modifiers.shift { Self::Slide } else { Self::Turn }(direction * -ARROW_STEP);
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

    pub(crate) fn repeats(&self) -> bool {
        matches!(self, Self::Turn(_) | Self::Slide(_) | Self::Wheel(_) | Self::Command(Command::Step))
    }

    /// Returns whether this input reloads the scene, which takes a while.
    pub(crate) fn reloads_scene(&self) -> bool {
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
