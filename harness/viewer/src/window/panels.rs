//! The panels over the picture, and the marks of placed sites.

use std::time::Duration;

use bevy::prelude::*;
use shatterbench_results::Phase;
use shatterbench_scene::TRIGGER_SITES;

use super::graph::{self, Graph, GraphNode};
use super::picture::{Picture, new_image, node_at};
use super::{Viewer, wording};

const BACKGROUND: Color = Color::srgba(1.0, 1.0, 1.0, 0.8);
const FOREGROUND: Color = Color::srgb(0.1, 0.1, 0.1);
const SITE: Color = Color::srgb(0.84, 0.37, 0.0);
const TEXT_PX: f32 = 14.0;
const GAP: Val = Val::Px(8.0);
const MARK_PX: f32 = 11.0;
const NOTICE_TIME: Duration = Duration::from_secs(8);
/// The time constant of the moving average behind the window's FPS, in seconds.
const FPS_SMOOTHING_S: f64 = 0.5;

#[derive(Component)]
pub(super) struct Panels;

#[derive(Component, Clone, Copy)]
pub(super) enum TextRole {
    Status,
    Scale,
    Legend(Phase),
    Notice,
    Keys,
}

/// The on-screen marker of the placed site with this index.
#[derive(Component)]
pub(super) struct SiteMarker(usize);

fn text(words: &str) -> impl Bundle {
    (Text::new(words), TextFont::from_font_size(TEXT_PX), TextColor(FOREGROUND))
}

fn panel() -> impl Bundle {
    let node = Node { flex_direction: FlexDirection::Column, padding: UiRect::all(GAP), row_gap: px(3), ..default() };
    (node, BackgroundColor(BACKGROUND))
}

fn legend_row(colour: Color, words: impl Bundle) -> impl Bundle {
    let swatch = (Node { width: px(MARK_PX), height: px(MARK_PX), ..default() }, BackgroundColor(colour));
    (Node { align_items: AlignItems::Center, column_gap: GAP, ..default() }, children![swatch, words])
}

pub(super) fn spawn(world: &mut World) {
    for site in 0..*TRIGGER_SITES.end() {
        world.spawn((
            SiteMarker(site),
            Node::DEFAULT,
            BackgroundColor(SITE),
            BorderColor::all(Color::WHITE),
            Visibility::Hidden,
        ));
    }

    let size = Node { width: px(graph::SIZE.x), height: px(graph::SIZE.y), ..default() };
    let plot = (GraphNode, ImageNode::new(new_image(world, graph::SIZE)), size);
    let heading = legend_row(Color::NONE, text(wording::LEGEND_HEADING));
    let phases = world.spawn((panel(), children![(TextRole::Scale, text("")), plot, heading])).id();
    for (phase, colour) in Phase::ALL.into_iter().zip(graph::COLOURS) {
        let row = legend_row(Srgba::from_u8_array(colour).into(), (TextRole::Legend(phase), text("")));
        world.spawn((row, ChildOf(phases)));
    }

    let spread = Node { justify_content: JustifyContent::SpaceBetween, align_items: AlignItems::Start, ..default() };
    let status = (panel(), children![(TextRole::Status, text(""))]);
    let top = world.spawn((Node { width: percent(100), ..spread.clone() }, children![status])).add_child(phases).id();
    let notice = (
        TextRole::Notice,
        Text::default(),
        TextFont::from_font_size(TEXT_PX + 2.0),
        TextColor(Color::srgb_u8(0x80, 0x2a, 0)),
    );
    let bottom = world.spawn((panel(), children![notice, (TextRole::Keys, text(""))])).id();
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
    mut texts: Query<(&TextRole, &mut Text)>,
) {
    let elapsed_s = time.delta_secs_f64();
    // After a pause as long as a load, the average starts afresh, since the pause says nothing of later frames.
    let weight = if *frame_s > 4.0 * FPS_SMOOTHING_S { 1.0 } else { elapsed_s.max(*frame_s) / FPS_SMOOTHING_S };
    *frame_s += (elapsed_s - *frame_s) * weight.min(1.0);
    panels.set_if_neq(if viewer.shows_panels || viewer.is_loading {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    });

    let notice = viewer.notice.as_ref().filter(|(_, since)| since.elapsed() < NOTICE_TIME);
    let shown = viewer.session.as_ref().map(|session| (session, Graph::of(session)));
    for (&role, mut text) in &mut texts {
        let words = match (role, &shown) {
            (TextRole::Notice, _) if viewer.is_loading => "Loading...".into(),
            (TextRole::Status, None) => viewer.options.setup.scene.name.clone(),
            (_, None) => String::new(),
            (TextRole::Status, Some((session, _))) => wording::status(session, frame_s.recip()),
            (TextRole::Scale, Some((_, graph))) => wording::scale(graph),
            (TextRole::Legend(phase), Some((_, graph))) => wording::legend(graph, phase),
            (TextRole::Notice, Some((session, _))) => {
                notice.map_or(String::new(), |(message, _)| format!("{message}\n")) + &wording::prompt(session)
            }
            (TextRole::Keys, Some((session, _))) => {
                wording::keys(session.mode, &viewer.options.setup.scene.trigger_keys())
            }
        };
        text.set_if_neq(Text(words));
    }
}

pub(super) fn mark_sites(
    viewer: NonSend<Viewer>,
    window: Single<&Window>,
    picture: Res<Picture>,
    mut marks: Query<(&SiteMarker, &mut Node, &mut Visibility)>,
) {
    let Some(session) = &viewer.session else { return };
    let picture_rect = picture.rect_in(&window);
    let places: Vec<Vec2> = session.sites().filter_map(|site| session.live().place_of(site)).collect();
    for (&SiteMarker(site), mut node, mut visibility) in &mut marks {
        visibility.set_if_neq(if site < places.len() { Visibility::Inherited } else { Visibility::Hidden });
        if let Some(place) = places.get(site) {
            let square =
                node_at(Rect::from_center_size(picture_rect.min + place * picture_rect.size(), Vec2::splat(MARK_PX)));
            node.set_if_neq(Node { border: UiRect::all(px(2)), border_radius: BorderRadius::MAX, ..square });
        }
    }
}
