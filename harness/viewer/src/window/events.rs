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

/// The number of pixels of touchpad scrolling that count as one step of the wheel.
const PIXELS_PER_STEP: f32 = 50.0;

/// The state of the keyboard and the mouse that carries over from one event to the next.
#[derive(Default)]
pub(super) struct InputState {
    modifiers: Modifiers,
    /// The button that is moving the camera.
    button: Option<MouseButton>,
    pointer: Vec2,
}

pub(super) fn queue_inputs(
    mut viewer: NonSendMut<Viewer>,
    mut events: MessageReader<WindowEvent>,
    mut held: Local<InputState>,
    window: Single<&Window>,
    picture: Res<Picture>,
) {
    let picture_rect = picture.rect_in(&window);
    for event in events.read() {
        match event {
            WindowEvent::CursorMoved(moved) => {
                let place = (moved.position - picture_rect.min) / picture_rect.size();
                let by = place - std::mem::replace(&mut held.pointer, place);
                let slides = held.modifiers.shift || held.button == Some(MouseButton::Middle);
                viewer.inputs.extend(held.button.map(|_| if slides { Input::Slide(by) } else { Input::Turn(by) }));
                viewer.inputs.push_back(Input::Point(place));
            }
            WindowEvent::MouseButtonInput(MouseButtonInput { button, state, .. }) => match button {
                // Clicks are ignored while the scene loads, since there is nothing to aim at yet.
                MouseButton::Left if viewer.session.is_none() => {}
                MouseButton::Left => {
                    viewer.inputs.push_back(if state.is_pressed() { Input::Press } else { Input::Release })
                }
                MouseButton::Right | MouseButton::Middle => held.button = state.is_pressed().then_some(*button),
                _ => {}
            },
            WindowEvent::MouseWheel(wheel) => {
                let per_step = if wheel.unit == MouseScrollUnit::Pixel { PIXELS_PER_STEP } else { 1.0 };
                viewer.inputs.push_back(Input::Wheel(wheel.y / per_step));
            }
            WindowEvent::KeyboardInput(key) => {
                let input = held.read_key(key, &viewer.options.setup.scene.trigger_keys());
                viewer.inputs.extend(input);
            }
            // Losing focus releases all keys and buttons, since their release may go to another window.
            WindowEvent::WindowFocused(focus) if !focus.focused => {
                *held = InputState { pointer: held.pointer, ..default() };
                viewer.inputs.push_back(Input::Release);
            }
            _ => {}
        }
    }
}

impl InputState {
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
