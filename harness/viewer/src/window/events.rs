//! Turns the window's events into inputs. They are read in order, so a click counts where it was made
//! however slow the frames are.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{MouseButtonInput, MouseScrollUnit};
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::Viewer;
use super::picture::Picture;
use crate::Input;
use crate::input::Modifiers;

/// A touchpad scrolls by pixels.
const PIXELS_A_STEP: f32 = 50.0;

#[derive(Default)]
pub(super) struct Held {
    modifiers: Modifiers,
    /// The button that is moving the camera.
    button: Option<MouseButton>,
    pointer: Vec2,
}

pub(super) fn queue_inputs(
    mut viewer: NonSendMut<Viewer>,
    mut events: MessageReader<WindowEvent>,
    mut held: Local<Held>,
    window: Single<&Window>,
    picture: Res<Picture>,
) {
    let frame = picture.frame_in(&window);
    for event in events.read() {
        match event {
            WindowEvent::CursorMoved(moved) => {
                let place = (moved.position - frame.min) / frame.size();
                let by = place - std::mem::replace(&mut held.pointer, place);
                let slides = held.modifiers.shift || held.button == Some(MouseButton::Middle);
                viewer.inputs.extend(held.button.map(|_| if slides { Input::Slide(by) } else { Input::Turn(by) }));
                viewer.inputs.push_back(Input::Point(place));
            }
            WindowEvent::MouseButtonInput(MouseButtonInput { button, state, .. }) => match button {
                // A click while the scene loads was aimed at nothing.
                MouseButton::Left if viewer.session.is_none() => {}
                MouseButton::Left => {
                    viewer.inputs.push_back(if state.is_pressed() { Input::Press } else { Input::Release })
                }
                MouseButton::Right | MouseButton::Middle => held.button = state.is_pressed().then_some(*button),
                _ => {}
            },
            WindowEvent::MouseWheel(wheel) => {
                let per_step = if wheel.unit == MouseScrollUnit::Pixel { PIXELS_A_STEP } else { 1.0 };
                viewer.inputs.push_back(Input::Wheel(wheel.y / per_step));
            }
            WindowEvent::KeyboardInput(key) => {
                let input = held.read_key(key, &viewer.options.setup.scene.trigger_keys());
                viewer.inputs.extend(input);
            }
            // Whatever was held may be let go of in another window.
            WindowEvent::WindowFocused(focus) if !focus.focused => {
                *held = Held { pointer: held.pointer, ..default() };
                viewer.inputs.push_back(Input::Release);
            }
            _ => {}
        }
    }
}

impl Held {
    fn read_key(&mut self, key: &KeyboardInput, trigger_keys: &[String]) -> Option<Input> {
        let is_down = key.state.is_pressed();
        let name = match &key.logical_key {
            Key::Character(text) => text.to_string(),
            named => format!("{named:?}"),
        };
        match key.logical_key {
            Key::Shift => self.modifiers.shift = is_down,
            Key::Control => self.modifiers.control = is_down,
            _ => {}
        }
        Input::of_key(&name, self.modifiers, trigger_keys).filter(|input| is_down && (!key.repeat || input.repeats()))
    }
}
