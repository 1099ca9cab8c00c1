//! The events that a game observes, and the components that it can inspect.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::prelude::*;

use crate::{PANE, game, model, play, smash};

#[derive(Component, Clone, Copy, Debug, PartialEq)]
struct Loot(u32);

#[derive(Resource, Default)]
struct Points(Vec<Vec3>);

#[test]
fn an_observer_of_one_prop_reads_its_components_and_can_rescue_a_child() {
    let mut app = game();
    let drop_loot = |broke: On<Broke>, props: Query<(&Loot, &Children)>, mut commands: Commands| {
        let (loot, children) = props.get(broke.body).unwrap();
        commands.entity(children[0]).remove::<ChildOf>().insert(*loot);
    };
    let world = app.world_mut();
    let [chest, other] = [7, 8].map(|coins| world.spawn((Fragile::pane(PANE), Loot(coins))).id());
    let key = world.spawn(ChildOf(chest)).id();
    world.entity_mut(chest).observe(drop_loot);
    smash(&mut app, other, Vec3::ZERO);
    smash(&mut app, chest, Vec3::ZERO);
    assert!(app.world().get_entity(chest).is_err());
    assert_eq!(app.world().get(key), Some(&Loot(7)));
}

#[test]
fn an_observer_may_despawn_the_prop_and_its_pieces() {
    let mut app = game();
    app.add_observer(|broke: On<Broke>, mut commands: Commands| {
        broke.pieces.iter().chain([&broke.body]).for_each(|entity| commands.entity(*entity).despawn());
    });
    let pane = app.world_mut().spawn(Fragile::pane(PANE)).id();
    smash(&mut app, pane, Vec3::ZERO);
    assert_eq!(crate::count::<With<Mesh3d>>(&mut app), 0);
}

#[test]
fn a_blow_that_is_withstood_has_its_point() {
    let blows: [fn(&mut World, Vec3); 3] = [
        |world, from| world.trigger(Blast::new(from, 5.0, 1.0)),
        |world, from| _ = world.spawn((thrown(from), Collider::ball(0.02), Projectile::new(0.02, 0.001))),
        |world, from| _ = world.spawn((thrown(from), Collider::cuboid(0.02, 0.02, 0.02))),
    ];
    for blow in blows {
        let mut app = game();
        app.init_resource::<Points>();
        let note = |blow: On<Withstood>, mut points: ResMut<Points>| points.0.push(blow.point);
        app.world_mut().spawn(Fragile::pane(PANE)).observe(note);
        blow(app.world_mut(), Vec3::new(0.5, 0.2, 0.3));
        assert!(play(&mut app, 30).is_empty());
        assert!(app.world().resource::<Points>().0[0].distance(Vec3::new(0.5, 0.2, 0.01)) < 0.04);
    }
}

fn thrown(from: Vec3) -> impl Bundle {
    (RigidBody::Dynamic, GravityScale(0.0), Velocity::linear(Vec3::NEG_Z * 4.0), Transform::from_translation(from))
}

#[test]
fn a_child_collider_that_is_larger_than_the_mesh_takes_hits_for_its_prop() {
    let heavy = ColliderMassProperties::Mass(5.0);
    type Blow<'a> = &'a dyn Fn(&mut World, Entity);
    let blows: [Blow; 3] = [
        &|world, child| world.trigger(Strike::new(child, Vec3::Z * 0.7, 0.0)),
        &|world, _| _ = world.spawn((thrown(Vec3::Z * 1.5), heavy, Collider::ball(0.1), Ccd::enabled())),
        &|world, _| _ = world.spawn((thrown(Vec3::Z * 1.5), heavy, Collider::cuboid(0.1, 0.1, 0.1))),
    ];
    for blow in blows {
        let mut app = game();
        let model = model(&mut app, Cuboid::from_length(1.0));
        let prop = app.world_mut().spawn((Fragile::from_meshes().with_max_depth(0), model)).id();
        let child = app.world_mut().spawn((Collider::cuboid(0.7, 0.7, 0.7), Transform::IDENTITY, ChildOf(prop))).id();
        blow(app.world_mut(), child);
        assert_eq!(play(&mut app, 30).iter().map(|broke| broke.body).collect::<Vec<_>>(), [prop]);
    }
}

#[test]
fn an_editor_can_add_fragile_and_set_its_fields_by_reflection() {
    let mut app = game();
    let model = model(&mut app, Cuboid::from_length(1.0));
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let registration = registry.get_with_short_type_path("Fragile").unwrap();
    let mut fragile = registration.data::<ReflectDefault>().unwrap().default();
    *fragile.path_mut::<u32>("pieces").unwrap() = 4;
    let mut prop = app.world_mut().spawn(model);
    registration.data::<ReflectComponent>().unwrap().insert(&mut prop, fragile.as_partial_reflect(), &registry);
    let prop = prop.id();
    drop(registry);
    assert_eq!(smash(&mut app, prop, Vec3::ZERO).len(), 4);
}
