//! End-to-end tests of the command line.
//!
//! This binary is also a harness of its own: with [`AS_HARNESS`] set it runs `shatterbench::main` on a [`simulated`]
//! clock, so the tests can share the machine. The methods of [`rigged`] cost, crash and hang on purpose.

mod browser;
mod calibrating;
mod capacity;
mod commands;
mod completions;
mod costs;
mod counting;
mod faults;
mod field;
mod field_pixels;
mod game_pixels;
mod games;
mod gating;
mod importing;
mod levels;
mod looks;
mod measuring;
mod mending;
mod meshes;
mod mixing;
mod playing;
mod predicting;
mod props;
mod recording;
mod releases;
mod rendering;
mod rigged;
mod seeds;
mod simulated;
mod study_page;
mod study_tally;
mod support;
mod tracing;
mod tuning;
mod tutorial;
mod viewing;

use std::process::ExitCode;
use std::sync::RwLock;

use libtest_mimic::{Arguments, Trial};

use crate::support::{AS_HARNESS, RIGGED};

/// The environment variable that forbids skipping tests. CI sets it, so that no test is skipped there unnoticed.
const REQUIRE_ALL: &str = "SHATTERBENCH_REQUIRE_ALL_TESTS";

/// The lock on the machine. Every test holds it for reading, except that a test which judges real times holds it for
/// writing.
static MACHINE: RwLock<()> = RwLock::new(());

/// Makes a libtest-mimic test of each function, under its own name. After `alone:`, each has the machine to itself.
macro_rules! trials {
    (alone: $($test:path),* $(,)?) => { trials!(@ write $($test),*) };
    (@ $lock:ident $($test:path),*) => {
        vec![$(Trial::test(stringify!($test), || {
            // The lock is held even if a failed test has poisoned it.
            let _machine = MACHINE.$lock();
            $test();
            Ok(())
        })),*]
    };
    ($($test:path),* $(,)?) => { trials!(@ read $($test),*) };
}

fn skipped_unless(is_possible: bool, trials: Vec<Trial>) -> impl Iterator<Item = Trial> {
    let skip = !is_possible && std::env::var_os(REQUIRE_ALL).is_none();
    trials.into_iter().map(move |trial| trial.with_ignored_flag(skip))
}

fn main() -> ExitCode {
    if let Some(which) = std::env::var_os(AS_HARNESS) {
        let mut methods = shatterbench::built_in_methods();
        if which == RIGGED {
            methods.extend([rigged::methods(), looks::methods()].concat());
        }
        return shatterbench::main(methods.into_iter().map(simulated::on_a_simulated_clock).collect());
    }
    let mut trials = trials![alone: measuring::the_real_clock_finds_a_known_cost_in_its_frame_and_phase];
    trials.extend(skipped_unless(
        rendering::has_software_rasteriser(),
        trials![alone: rendering::a_rasterisers_time_is_gpu_and_not_render],
    ));
    trials.extend(trials![
        commands::run_writes_a_whole_result_folder_with_no_driver,
        commands::the_default_job_prints_thirty_lines_at_most_and_each_warning_once,
        commands::report_makes_the_same_files_again_and_merges_folders,
        commands::the_reference_folder_still_opens,
        commands::a_folder_made_with_pauses_opens_and_is_not_judged_against_a_scaled_one,
        releases::a_released_scene_runs_under_a_released_profile,
        releases::a_released_result_folder_gives_its_figures_again,
        releases::a_released_costs_folder_gives_its_prices_again,
        releases::a_released_study_gives_its_tally_again,
        commands::a_fall_back_to_none_says_why,
        calibrating::a_devices_factor_is_found_and_every_report_repeats_the_error,
        calibrating::a_scenes_files_have_to_be_the_devices,
        calibrating::a_folder_that_does_not_record_its_code_serves_with_a_warning,
        calibrating::a_folder_that_cannot_serve_is_refused_with_the_command_to_run,
        commands::check_and_list_know_the_built_ins,
        commands::bad_input_is_refused_before_anything_runs,
        commands::earlier_files_are_never_overwritten,
        completions::each_shell_gets_a_script_with_the_flags,
        costs::an_unreadable_file_is_named_and_once_mended_is_all_that_is_priced,
        costs::a_known_cost_gives_its_count_in_one_frame_and_shards_merge,
        costs::patterns_give_materials_and_a_damaged_run_is_priced_again,
        costs::a_bad_option_is_refused_before_any_folder_is_made,
        measuring::a_known_cost_lands_in_its_own_phase_and_no_other,
        measuring::a_slowdown_stretches_its_own_phase_and_not_the_raw_time,
        measuring::profiles_that_differ_only_in_their_factors_share_runs,
        measuring::a_method_that_slows_every_frame_shows_in_its_ratios,
        measuring::none_takes_a_desktops_path,
        measuring::each_break_names_its_cause,
        measuring::a_machine_that_stays_busy_gets_its_runs_again_and_no_miss,
        measuring::one_seed_repeats_everywhere_and_another_differs,
        measuring::five_hundred_pieces_repeat_on_any_number_of_threads,
        measuring::every_built_in_scene_does_what_it_says_and_repeats_on_any_number_of_threads,
        measuring::a_worker_runs_only_the_frames_that_it_is_asked_for,
        predicting::a_fuse_brings_in_the_method_whose_guesses_are_reported_and_repeat,
        predicting::paced_frames_take_their_ticks_and_are_not_judged_against_unpaced_ones,
        meshes::check_says_whether_a_mesh_is_closed_and_where_it_is_not,
        meshes::bake_writes_a_node_a_piece_in_the_sources_units_and_place,
        meshes::bake_refuses_what_would_lose_or_misread_something,
        meshes::a_mesh_of_any_size_is_shot_twice_with_no_scene_file,
        meshes::a_scene_finds_its_files_beside_itself_and_records_their_hashes,
        meshes::a_method_that_knows_only_panes_breaks_boxes_and_is_kept_from_meshes,
        mixing::a_job_whose_objects_all_have_a_method_says_that_it_compares_nothing,
        mixing::a_method_that_cannot_break_its_object_is_refused_by_name,
        props::a_thin_tiny_gappy_or_distant_prop_is_struck_twice_and_warned_of_once,
        props::node_and_hollow_are_flags_and_keys,
        mending::routine_repairs_take_one_line_and_a_guess_names_its_node,
        mending::a_timeout_stops_each_command_while_it_mends,
        levels::each_node_breaks_under_its_own_name_where_the_file_has_it,
        levels::instances_are_prepared_once,
        levels::capacity_varies_a_key_of_every_node_that_a_pattern_matches,
        levels::check_says_little_of_a_large_level,
        levels::an_object_that_nothing_holds_is_named_by_check_and_before_a_run,
        playing::a_node_of_a_level_is_shot_and_the_saved_scene_replays_it,
        looks::the_built_in_methods_differ_as_their_patterns_do,
        looks::a_method_of_ones_own_is_measured_by_what_it_does,
        field::with_nothing_drawn_it_runs_beside_the_others_and_gets_no_verdict,
        field::seeds_capacity_and_budgets_do_not_judge_what_was_not_measured,
        field::it_runs_only_where_it_is_named,
        field::what_it_cannot_break_is_refused_by_name,
        faults::a_crashed_run_is_named_and_the_others_are_kept,
        faults::a_run_that_is_refused_memory_says_so_and_nothing_is_called_kept,
        faults::a_scene_that_needs_gigabytes_is_warned_of_before_it_runs,
        faults::a_long_run_tells_of_its_frames,
        faults::a_hung_run_is_stopped,
        faults::a_slow_compile_at_load_is_no_hang_but_a_methods_own_is,
        faults::a_script_that_did_not_happen_is_no_result,
        capacity::the_search_finds_where_a_growing_cost_misses,
        capacity::a_keys_own_limits_bound_the_search_and_each_value_takes_its_worst_seed,
        capacity::a_limit_or_a_fault_stops_a_run_and_leaves_a_lower_bound,
        capacity::a_key_that_cannot_be_searched_is_refused,
        tuning::a_spike_is_tuned_away_and_the_scene_runs_as_it_was_confirmed,
        tuning::a_level_keeps_its_entries_and_comments_and_finds_its_file,
        tuning::a_change_that_fails_a_run_is_ruled_out,
        tuning::a_profile_that_cannot_fit_does_not_hide_the_answer_for_another,
        tuning::a_mesh_that_fits_is_written_as_a_scene_with_no_change,
        tuning::what_cannot_be_tuned_is_refused,
        playing::a_break_at_placed_sites_has_their_cells_and_replays,
        playing::a_plate_thrown_at_a_plate_breaks_both_and_replays,
        playing::keys_and_shots_replay_with_the_script_or_in_its_place,
        playing::a_saved_scene_finds_its_files_and_overwrites_nothing,
        playing::what_a_scene_cannot_hold_is_refused_and_play_goes_on,
        tracing::a_traced_run_is_apart_from_the_timed_ones_and_its_report_can_be_made_again,
        seeds::each_seed_is_judged_alone_and_the_verdict_takes_the_worst,
        seeds::seeds_that_cannot_be_measured_are_an_error,
        recording::what_cannot_be_recorded_is_refused_and_nothing_is_written,
        study_page::nothing_that_is_handed_out_names_a_method,
        study_page::a_study_that_would_leak_or_lose_its_key_is_refused,
        study_tally::sixteen_against_three_gives_the_exact_p_and_a_choice_by_letter_shows_as_order,
        study_tally::foreign_damaged_and_changed_files_are_refused_by_name,
        importing::a_captures_report_claims_nothing_of_a_replay,
        importing::a_refused_import_writes_nothing,
        games::recordings_are_runs_and_compare_names_the_slower_phase,
        gating::a_build_passes_against_itself_and_is_told_so,
        counting::without_valgrind_it_says_so_before_it_looks_for_the_baseline,
        gating::compare_refuses_what_it_cannot_judge,
        faults::a_run_in_which_nothing_breaks_is_flagged,
        importing::a_trend_follows_the_order_given_and_names_a_change_of_machine,
    ]);
    // Not every CI machine has the public captures, so these tests may be skipped even under `REQUIRE_ALL`.
    let public = trials![
        importing::public_captures_give_their_known_figures,
        importing::faulty_captures_give_their_right_figures_and_say_why
    ];
    trials.extend(public.into_iter().map(|trial| trial.with_ignored_flag(!importing::public_captures().is_dir())));
    let public = trials![
        levels::the_public_house_is_three_entries_with_one_shape_for_each_of_its_meshes,
        levels::the_public_shelves_are_asleep_after_ten_seconds,
        levels::the_public_demolition_brings_the_upper_storey_down,
    ];
    trials.extend(public.into_iter().map(|trial| trial.with_ignored_flag(!levels::public_levels().is_dir())));
    let public = trials![props::every_public_prop_is_struck_twice_under_each_method];
    trials.extend(public.into_iter().map(|trial| trial.with_ignored_flag(!props::public_props().is_dir())));
    trials.extend(skipped_unless(
        counting::has_valgrind(),
        trials![
            counting::two_counts_agree_and_a_planted_loop_is_named_in_every_format,
            counting::a_fracture_ahead_of_the_hit_is_counted_as_script_before_the_break,
            counting::a_stored_count_with_one_seed_cannot_judge_another_fall,
        ],
    ));
    trials.extend(skipped_unless(
        gating::has_git(),
        trials![
            gating::a_heavier_scene_regresses_against_its_ref_and_the_repository_is_untouched,
            gating::a_failed_gate_names_the_heavier_mesh_with_its_triangles_and_pieces,
            gating::head_passes_against_itself_with_the_default_rule,
            gating::a_baseline_that_cannot_be_had_gets_a_remedy,
        ],
    ));
    trials.extend(skipped_unless(
        cfg!(target_os = "linux"),
        trials![
            costs::the_cache_holds_one_mesh_and_a_kill_leaves_no_file,
            mending::an_interrupt_stops_each_command_while_it_mends,
        ],
    ));
    trials.extend(skipped_unless(
        cfg!(unix),
        trials![
            gating::a_baseline_that_speaks_another_protocol_is_refused_before_any_run,
            faults::an_interrupt_keeps_the_finished_runs,
            capacity::an_interrupt_keeps_the_measured_values,
            tuning::an_interrupt_keeps_the_best_so_far,
            costs::an_interrupted_job_keeps_its_prices_and_goes_on,
            faults::a_killed_runner_leaves_no_worker_and_a_readable_folder,
            faults::a_full_disk_keeps_the_finished_runs,
            completions::bash_completes_commands_flags_and_values_but_not_the_worker,
        ],
    ));
    trials.extend(skipped_unless(
        browser::program().is_some(),
        trials![
            study_page::the_page_is_filled_in_and_saved_in_a_browser_and_tallied,
            commands::pointing_at_a_frame_shows_its_phases_and_what_broke_with_scripts_off
        ],
    ));
    trials.extend(skipped_unless(
        cfg!(target_os = "linux") && gating::has_git() && rendering::has_software_rasteriser(),
        trials![tutorial::every_command_of_the_tutorial_runs_from_an_empty_folder],
    ));
    // On Windows, the link to a dependency outside the repository takes a privilege.
    trials.extend(skipped_unless(
        cfg!(unix) && gating::has_git(),
        trials![gating::a_refs_harness_is_built_apart_without_building_dependencies_again,],
    ));
    trials.extend(skipped_unless(
        rendering::has_software_rasteriser(),
        trials![
            rendering::the_pixels_show_that_the_pane_broke,
            rendering::an_adapter_is_listed_and_chosen_by_its_name,
            costs::each_picture_shows_its_own_prop,
            recording::a_clip_freezes_where_its_folder_measured_a_hitch,
            recording::the_report_shows_the_methods_side_by_side_and_again_later,
            field::with_a_rasteriser_it_is_judged_and_searched_to_its_limit,
            field_pixels::at_time_zero_it_covers_the_whole_pane_and_the_whole_disc,
            field_pixels::a_flying_piece_keeps_its_area,
            field_pixels::a_seam_widens_with_one_width_along_its_edge_and_is_bright_beside,
            field_pixels::seeking_to_a_time_equals_playing_to_it,
            game_pixels::pieces_have_no_false_motion_vectors_in_their_first_frame,
            game_pixels::a_mirrored_node_with_an_extended_material_looks_the_same_in_pieces,
        ],
    ));
    trials.extend(skipped_unless(
        cfg!(target_os = "linux"),
        trials![viewing::with_no_display_it_says_so_and_points_to_record],
    ));
    trials.extend(skipped_unless(
        viewing::has_x_tools() && rendering::has_software_rasteriser(),
        trials![viewing::a_click_in_the_window_breaks_the_pane_and_the_saved_scene_replays_it],
    ));

    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
