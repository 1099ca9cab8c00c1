//! The panels over the picture, and the marks of placed sites.

use std::time::Duration;

use bevy::prelude::*;
use shatterbench_results::Phase;
use shatterbench_scene::TRIGGER_SITES;

use super::graph::{self, Graph, GraphNode};
use super::picture::{Picture, new_image, node_at};
use super::{Viewer, wording};

const PAPER: Color = Color::srgba(1.0, 1.0, 1.0, 0.8);
const INK: Color = Color::srgb(0.1, 0.1, 0.1);
const SITE: Color = Color::srgb(0.84, 0.37, 0.0);
const TEXT_PX: f32 = 14.0;
const GAP: Val = Val::Px(8.0);
const MARK_PX: f32 = 11.0;
const NOTICE_TIME: Duration = Duration::from_secs(8);
/// The window's FPS is a mean that forgets over about this long.
const FPS_MEMORY_S: f64 = 0.5;

#[derive(Component)]
pub(super) struct Panels;

/// What a text is for.
#[derive(Component, Clone, Copy)]
pub(super) enum Line {
    Status,
    Scale,
    Legend(Phase),
    Notice,
    Keys,
}

/// Which of the sites it marks.
#[derive(Component)]
pub(super) struct Mark(usize);

fn text(words: &str) -> impl Bundle {
    (Text::new(words), TextFont::from_font_size(TEXT_PX), TextColor(INK))
}

fn panel() -> impl Bundle {
    let node = Node { flex_direction: FlexDirection::Column, padding: UiRect::all(GAP), row_gap: px(3), ..default() };
    (node, BackgroundColor(PAPER))
}

fn legend_row(colour: Color, words: impl Bundle) -> impl Bundle {
    let swatch = (Node { width: px(MARK_PX), height: px(MARK_PX), ..default() }, BackgroundColor(colour));
    (Node { align_items: AlignItems::Center, column_gap: GAP, ..default() }, children![swatch, words])
}

pub(super) fn spawn(world: &mut World) {
    for site in 0..*TRIGGER_SITES.end() {
        world.spawn((
            Mark(site),
            Node::DEFAULT,
            BackgroundColor(SITE),
            BorderColor::all(Color::WHITE),
            Visibility::Hidden,
        ));
    }

    let size = Node { width: px(graph::SIZE.x), height: px(graph::SIZE.y), ..default() };
    let plot = (GraphNode, ImageNode::new(new_image(world, graph::SIZE)), size);
    let heading = legend_row(Color::NONE, text(wording::LEGEND_HEADING));
    let phases = world.spawn((panel(), children![(Line::Scale, text("")), plot, heading])).id();
    for (phase, colour) in Phase::ALL.into_iter().zip(graph::COLOURS) {
        let row = legend_row(Srgba::from_u8_array(colour).into(), (Line::Legend(phase), text("")));
        world.spawn((row, ChildOf(phases)));
    }

    let spread = Node { justify_content: JustifyContent::SpaceBetween, align_items: AlignItems::Start, ..default() };
    let status = (panel(), children![(Line::Status, text(""))]);
    let top = world.spawn((Node { width: percent(100), ..spread.clone() }, children![status])).add_child(phases).id();
    let notice = (
        Line::Notice,
        Text::default(),
        TextFont::from_font_size(TEXT_PX + 2.0),
        TextColor(Color::srgb_u8(0x80, 0x2a, 0)),
    );
    let bottom = world.spawn((panel(), children![notice, (Line::Keys, text(""))])).id();
    let whole = Node {
        width: percent(100),
        height: percent(100),
        padding: UiRect::all(GAP),
        flex_direction: FlexDirection::Column,
        ..spread
    };
    world.spawn((Panels, whole, GlobalZIndex(1))).add_children(&[top, bottom]);
}

pub(super) fn write(
    viewer: NonSend<Viewer>,
    time: Res<Time<Real>>,
    mut frame_s: Local<f64>,
    mut panels: Single<&mut Visibility, With<Panels>>,
    mut lines: Query<(&Line, &mut Text)>,
) {
    let elapsed_s = time.delta_secs_f64();
    // A pause as long as a load's says nothing of the frames after it.
    let weight = if *frame_s > 4.0 * FPS_MEMORY_S { 1.0 } else { elapsed_s.max(*frame_s) / FPS_MEMORY_S };
    *frame_s += (elapsed_s - *frame_s) * weight.min(1.0);
    panels.set_if_neq(if viewer.shows_panels || viewer.is_loading {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    });

    let notice = viewer.notice.as_ref().filter(|(_, since)| since.elapsed() < NOTICE_TIME);
    let shown = viewer.session.as_ref().map(|session| (session, Graph::of(session)));
    for (&line, mut text) in &mut lines {
        let words = match (line, &shown) {
            (Line::Notice, _) if viewer.is_loading => "Loading...".into(),
            (Line::Status, None) => viewer.options.setup.scene.name.clone(),
            (_, None) => String::new(),
            (Line::Status, Some((session, _))) => wording::status(session, frame_s.recip()),
            (Line::Scale, Some((_, graph))) => wording::scale(graph),
            (Line::Legend(phase), Some((_, graph))) => wording::legend(graph, phase),
            (Line::Notice, Some((session, _))) => {
                notice.map_or(String::new(), |(news, _)| format!("{news}\n")) + &wording::prompt(session)
            }
            (Line::Keys, Some((session, _))) => wording::keys(session.mode, &viewer.options.setup.scene.trigger_keys()),
        };
        text.set_if_neq(Text(words));
    }
}

pub(super) fn mark_sites(
    viewer: NonSend<Viewer>,
    window: Single<&Window>,
    picture: Res<Picture>,
    mut marks: Query<(&Mark, &mut Node, &mut Visibility)>,
) {
    let Some(session) = &viewer.session else { return };
    let frame = picture.frame_in(&window);
    let places: Vec<Vec2> = session.sites().filter_map(|site| session.live().place_of(site)).collect();
    for (&Mark(site), mut node, mut visibility) in &mut marks {
        visibility.set_if_neq(if site < places.len() { Visibility::Inherited } else { Visibility::Hidden });
        if let Some(place) = places.get(site) {
            let square = node_at(Rect::from_center_size(frame.min + place * frame.size(), Vec2::splat(MARK_PX)));
            node.set_if_neq(Node { border: UiRect::all(px(2)), border_radius: BorderRadius::MAX, ..square });
        }
    }
}
