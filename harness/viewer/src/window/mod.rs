//! The window: it shows a session's picture under the panels, and passes on what a person does.

mod events;
mod graph;
mod opening;
mod panels;
mod picture;
mod wording;

use std::collections::VecDeque;
use std::sync::mpsc;

use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::LogPlugin;
use bevy::pbr::PbrPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::RenderResources;
use bevy::window::RawHandleWrapper;
use bevy::winit::{WINIT_WINDOWS, WinitSettings};
use shatterbench_replay::{check_presents, claim_threads, open_device};

pub use opening::choose_renderer;

use crate::{Command, Input, Options, Session, ViewerError};

const SIZE: (u32, u32) = (1280, 720);
/// The number of frames that the window draws before the scene loads, so that it can show that it is loading.
const OPENING_FRAMES: u32 = 4;

/// The window's state. It is a non-send resource because the session holds a Bevy app, which must stay on the thread
/// that made it.
struct Viewer {
    options: Options,
    device: RenderResources,
    session: Option<Session>,
    inputs: VecDeque<Input>,
    /// Whether the next frame will load the scene.
    is_loading: bool,
    shows_panels: bool,
    /// The latest message for the user, and when it came.
    notice: Option<(String, std::time::Instant)>,
    report: fn(&str),
    failure: mpsc::Sender<ViewerError>,
}

/// Opens the window, and returns when it is closed. `report` is called with each message for the user, such as a break,
/// a save or a refused action.
pub fn view(options: Options, report: fn(&str)) -> Result<(), ViewerError> {
    claim_threads(options.setup.profile.threads.on_host());
    let device = open_device(options.setup.renderer)?;
    let (failure, failed) = mpsc::channel();
    let viewer = Viewer {
        options,
        device,
        session: None,
        inputs: VecDeque::new(),
        is_loading: true,
        shows_panels: true,
        notice: None,
        report,
        failure,
    };
    opening::catch_opening_panic(|| _ = app_for(viewer).run())?;
    failed.try_recv().map_or(Ok(()), Err)
}

fn app_for(viewer: Viewer) -> App {
    let setup = &viewer.options.setup;
    let window = Window { title: format!("shatterbench: {}", setup.scene.name), resolution: SIZE.into(), ..default() };
    let render = RenderPlugin {
        render_creation: viewer.device.clone().into(),
        synchronous_pipeline_compilation: true,
        ..default()
    };
    let plugins = DefaultPlugins
        .set(render)
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        // The replay's app owns the logger and does all 3D drawing. Rendering is not pipelined, so that the window
        // never draws while the replay is timed.
        .disable::<LogPlugin>()
        .disable::<PbrPlugin>()
        .disable::<PipelinedRenderingPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>();

    let mut app = App::new();
    app.add_plugins(plugins).insert_resource(WinitSettings::continuous()).insert_resource(ClearColor(Color::BLACK));
    app.world_mut().spawn((Camera2d, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
    picture::add_to(&mut app, setup.profile.resolution.into());
    panels::spawn(app.world_mut());
    let systems =
        (check_adapter, events::queue_inputs, play, picture::show, panels::write, panels::mark_sites, graph::draw);
    app.add_systems(Update, systems.chain()).insert_non_send(viewer);
    // Running the window's systems on one thread leaves the task pool to the replay, as in a benchmark run.
    app.edit_schedule(Update, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
    app
}

/// Exits with an error if the adapter cannot present to the window. This cannot be checked sooner, because the device
/// has to be opened before the window exists.
fn check_adapter(
    viewer: NonSend<Viewer>,
    window: Single<Entity, Added<RawHandleWrapper>>,
    mut commands: Commands,
    mut exit: MessageWriter<AppExit>,
) {
    let checked =
        WINIT_WINDOWS.with_borrow(|all| all.get_window(*window).map(|it| check_presents(&viewer.device, &**it)));
    if let Some(Err(able)) = checked {
        // Sending cannot fail, because `view` holds the receiver.
        let _ = viewer.failure.send(ViewerError::CannotPresent { adapter: viewer.device.2.name.clone(), able });
        // If the window kept its handle, Bevy would go on to configure the surface, and panic.
        commands.entity(*window).remove::<RawHandleWrapper>();
        exit.write(AppExit::error());
    }
}

fn play(
    mut viewer: NonSendMut<Viewer>,
    time: Res<Time<Real>>,
    mut frames: Local<u32>,
    mut exit: MessageWriter<AppExit>,
) {
    let Viewer { options, device, session, inputs, is_loading, shows_panels, notice, report, failure } = &mut *viewer;
    let Some(session) = session else {
        *frames += 1;
        if *frames == OPENING_FRAMES {
            opening::mark_open();
            match Session::open(options.clone(), device.clone()) {
                Ok(opened) => {
                    report(&wording::greeting(&opened));
                    (*session, *is_loading) = (Some(opened), false);
                }
                Err(error) => {
                    // Sending cannot fail, because `view` holds the receiver.
                    let _ = failure.send(error.into());
                    exit.write(AppExit::error());
                }
            }
        }
        return;
    };

    while let Some(input) = inputs.pop_front_if(|input| !input.reloads_scene() || std::mem::take(is_loading)) {
        match input {
            Input::Command(Command::Hide) => *shows_panels ^= true,
            Input::Command(Command::Quit) => _ = exit.write(AppExit::Success),
            input => session.handle(input),
        }
    }
    // Any inputs still queued begin with a reload, which waits one frame so that the window can show that it is
    // loading.
    *is_loading = !inputs.is_empty();
    session.advance(time.delta());
    for message in session.take_messages() {
        report(&message);
        *notice = Some((message, std::time::Instant::now()));
    }
}
