// Draws every piece of one break, for one pixel. The rules are numbered as in docs/field.md.
//
// The field has the pane's axes, and is scaled so that its longer half side is 1. Lengths are in those
// units unless their names end in `_m`.

#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_bindings::mesh,
    mesh_view_bindings::view,
    pbr_functions::{apply_pbr_lighting, main_pass_post_lighting_processing},
    pbr_types::pbr_input_new,
    view_transformations::{direction_view_to_world, frag_coord_to_ndc, position_ndc_to_view, position_world_to_ndc},
}

struct Field {
    world_from_pane: mat3x3<f32>,
    // The pane's centre at the break, in the world.
    origin: vec3<f32>,
    // The metres in one of the field's units.
    scale: f32,
    half_size: vec3<f32>,
    is_disc: u32,
    gravity: vec3<f32>,
    piece_count: u32,
    colour: vec4<f32>,
    roughness: f32,
    metallic: f32,
    reflectance: f32,
    // The width of an open seam, and the time that it takes to open.
    seam_m: f32,
    opening_s: f32,
    step_s: f32,
}

struct Piece {
    // The bounding sphere at rest. The piece turns about its centre.
    centre: vec2<f32>,
    radius: f32,
    wait_s: f32,
    velocity: vec3<f32>,
    first_bisector: u32,
    spin: vec3<f32>,
    bisector_count: u32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> field: Field;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var<storage, read> pieces: array<Piece>;
// A unit normal that points out of the cell, and the line's offset along it.
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var<storage, read> bisectors: array<vec3<f32>>;

const FAR: f32 = 1e30;
const TINY: f32 = 1e-12;
// The overlap of neighbouring cells before their seam opens, so that rounding leaves no pixel between them.
const OVERLAP: f32 = 1e-5;
// A cut face's colour is that of the lit surface, multiplied by `CUT_GAIN`, plus `CUT_GLOW` of white.
const CUT_GAIN: f32 = 1.5;
const CUT_GLOW: f32 = 0.3;
const CUT_OPACITY: f32 = 0.9;

struct Ray {
    start: vec3<f32>,
    direction: vec3<f32>,
}

// The interval of a ray that is inside every half-space so far, and the face by which the ray enters it.
struct Span {
    enters: f32,
    leaves: f32,
    normal: vec3<f32>,
    is_cut: bool,
}

// Clips a span to a half-space. The ray starts `height` outside the plane, and rises from it by `slope` in each unit.
fn clip(span: Span, height: f32, slope: f32, normal: vec3<f32>, is_cut: bool) -> Span {
    let crossing = -height / select(slope, TINY, abs(slope) < TINY);
    var clipped = span;
    if slope > -TINY {
        clipped.leaves = min(span.leaves, crossing);
    } else if crossing > span.enters {
        clipped = Span(crossing, span.leaves, normal, is_cut);
    }
    return clipped;
}

fn clip_to_slab(span: Span, ray: Ray, axis: vec3<f32>) -> Span {
    let half = dot(field.half_size, axis);
    let height = dot(ray.start, axis);
    let slope = dot(ray.direction, axis);
    return clip(clip(span, height - half, slope, axis, false), -height - half, -slope, -axis, false);
}

fn clip_to_outline(span: Span, ray: Ray) -> Span {
    if field.is_disc == 0u {
        return clip_to_slab(clip_to_slab(span, ray, vec3(1.0, 0.0, 0.0)), ray, vec3(0.0, 1.0, 0.0));
    }
    let speed_squared = max(dot(ray.direction.xy, ray.direction.xy), TINY);
    let nearest = -dot(ray.start.xy, ray.direction.xy) / speed_squared;
    let miss = ray.start.xy + ray.direction.xy * nearest;
    // `room` is negative if the ray passes outside the circle, which then leaves an empty span.
    let room = 1.0 - dot(miss, miss);
    let half_chord = sign(room) * sqrt(abs(room) / speed_squared);
    let normal = vec3(miss - ray.direction.xy * half_chord, 0.0);
    return clip(clip(span, nearest - half_chord, -1.0, normal, false), -nearest - half_chord, 1.0, normal, false);
}

fn rotate(vector: vec3<f32>, rotation: vec4<f32>) -> vec3<f32> {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

// Intersects a ray with one piece. `ray.start` is relative to the piece's current centre.
fn intersect(piece: Piece, flight_s: f32, ray: Ray, min_distance: f32, inset_m: f32) -> Span {
    // Rule 1: the ray is taken into the piece's rest pose once, and everything below works in that pose.
    let rate = max(length(piece.spin), TINY);
    let undo = vec4(piece.spin / rate * -sin(rate * flight_s / 2.0), cos(rate * flight_s / 2.0));
    let rest = Ray(rotate(ray.start, undo) + vec3(piece.centre, 0.0), rotate(ray.direction, undo));

    var span = Span(max(min_distance, -piece.radius), piece.radius, -rest.direction, false);
    span = clip_to_outline(clip_to_slab(span, rest, vec3(0.0, 0.0, 1.0)), rest);
    let point = rest.start.xy + rest.direction.xy * span.enters;
    var distance_m = -FAR;
    for (var index = 0u; index < piece.bisector_count; index++) {
        let bisector = bisectors[piece.first_bisector + index];
        // Rule 6: rotation and translation keep distances, so only the field's scale is needed to get metres.
        let height_m = (dot(bisector.xy, point) - bisector.z) * field.scale + inset_m;
        let slope_m = dot(bisector.xy, rest.direction.xy) * field.scale;
        // Rule 3: the distance to the cell is the greatest height over any bisector, so a seam has one width.
        distance_m = max(distance_m, height_m);
        // Rule 2: only the piece's own cell is kept. A ray that misses its face may still enter by a side.
        let start_m = (dot(bisector.xy, rest.start.xy) - bisector.z) * field.scale + inset_m;
        span = clip(span, start_m, slope_m, span.normal, true);
    }
    // Rule 4: the face is also bright along its cut edges, which a thin pane would hardly show otherwise.
    span.is_cut = span.is_cut || distance_m > -inset_m;
    span.normal = rotate(span.normal, vec4(-undo.xyz, undo.w));
    return span;
}

struct Pixel {
    @location(0) colour: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn fragment(in: VertexOutput) -> Pixel {
    let near = position_ndc_to_view(vec3(frag_coord_to_ndc(in.position).xy, 1.0));
    let world_direction = normalize(direction_view_to_world(near));
    let eye = (view.world_position - field.origin) * field.world_from_pane / field.scale;
    let direction = world_direction * field.world_from_pane;
    let min_distance = length(near) / field.scale;

    // Rule 5: the time is the only input that changes from frame to frame.
    let time_s = f32(mesh[in.instance_index].tag) * field.step_s;
    // Rule 4: each cell gives up half of the seam.
    let inset_m = mix(-OVERLAP * field.scale, field.seam_m / 2.0, min(time_s / field.opening_s, 1.0));

    var first = Span(FAR, FAR, -direction, false);
    var transmittance = 1.0;
    for (var id = 0u; id < field.piece_count; id++) {
        let flight_s = max(time_s - pieces[id].wait_s, 0.0);
        let travel = (pieces[id].velocity + field.gravity * flight_s / 2.0) * flight_s;
        let to_centre = vec3(pieces[id].centre, 0.0) + travel - eye;
        let along = dot(to_centre, direction);
        let miss = direction * along - to_centre;
        // Rule 7: a piece is skipped unless the ray passes through its bounding sphere.
        if dot(miss, miss) <= pieces[id].radius * pieces[id].radius {
            var span = intersect(pieces[id], flight_s, Ray(miss, direction), min_distance - along, inset_m);
            if span.enters <= span.leaves {
                transmittance *= 1.0 - field.colour.a;
                span.enters += along;
                if span.enters < first.enters {
                    first = span;
                }
            }
        }
    }
    if first.enters == FAR {
        discard;
    }

    let position = view.world_position + world_direction * first.enters * field.scale;
    let depth = position_world_to_ndc(position).z;
    var surface = pbr_input_new();
    surface.material.base_color = field.colour;
    surface.material.perceptual_roughness = field.roughness;
    surface.material.metallic = field.metallic;
    surface.material.reflectance = vec3(field.reflectance);
    surface.frag_coord = vec4(in.position.xy, depth, in.position.w);
    surface.world_position = vec4(position, 1.0);
    surface.N = normalize(field.world_from_pane * first.normal);
    surface.world_normal = surface.N;
    surface.V = -world_direction;
    surface.flags = mesh[in.instance_index].flags;

    // Only the nearest piece is lit. Those behind it add their opacity.
    var colour = vec4(apply_pbr_lighting(surface).rgb, 1.0 - transmittance);
    if first.is_cut {
        colour = vec4(colour.rgb * CUT_GAIN + CUT_GLOW, max(colour.a, CUT_OPACITY));
    }
    return Pixel(main_pass_post_lighting_processing(surface, colour), depth);
}
