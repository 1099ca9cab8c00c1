//! Reading, attributing and summing a made-up dump whose figures are known.

use shatterbench_callgrind::{ALLOCATOR_CALL, Dump, DumpError, Functions, Profile, Request};

/// A dump in which `clip` and `step` both allocate, `clip` through a `Vec`. A sort that `step` calls recurses, and
/// calls back into `step`.
const DUMP: &str = "\
events: Ir
fl=(1) ???
fn=(1) _ZN21shatterbench_fracture4clip17h0123456789abcdefE
0 100
+3 20
cfn=(2) _ZN5alloc3vec16Vec$LT$T$C$A$GT$4push17h0123456789abcdefE
calls=4 0
* 340

fn=(2)
0 40
cfn=(3) malloc
calls=3 0
0 300

fn=(3)
17 400

fn=(4) _ZN50_$LT$T$u20$as$u20$rapier3d..pipeline..Pipeline$GT$4step17h0123456789abcdefE.llvm.77
0 50
cfn=(3)
calls=1 0
0 100
cfn=(5) _ZN4core5slice4sort17h0123456789abcdefE
calls=1 0
0 37

fn=(5)
0 30
cfn=(5)
calls=2 0
0 20
cfn=(6) _ZN8rapier3d7compare17h0123456789abcdefE
calls=7 0
0 7

fn=(6)
0 7
totals: 647
";

#[test]
fn support_code_is_charged_to_its_callers_and_a_callback_keeps_its_own_cost() {
    let mut functions = Functions::default();
    let dump = Dump::parse(DUMP, &mut functions).unwrap();
    assert_eq!(dump.instructions(), 647);
    let charged = dump.attributed(&functions).into_iter().map(|(id, cost)| (&functions[id], cost));
    let charged: Vec<_> = charged.map(|(it, cost)| (it.name.as_str(), it.krate.as_deref().unwrap(), cost)).collect();
    let expected = [
        ("shatterbench_fracture::clip", "shatterbench_fracture", 120.0 + 40.0 + 300.0),
        ("<T as rapier3d::pipeline::Pipeline>::step", "rapier3d", 50.0 + 100.0 + 30.0),
        ("rapier3d::compare", "rapier3d", 7.0),
    ];
    assert_eq!(charged, expected);
}

#[test]
fn the_state_of_the_heap_does_not_move_a_count_and_the_programs_own_copies_stay() {
    let with_search = |search: u64| {
        format!(
            "fn=(1) grow\n0 10\ncfn=(2) realloc@@GLIBC_2.2.5\ncalls=2 0\n0 {}\ncfn=(3) memcpy\ncalls=1 0\n0 7\n\
             fn=(2)\n0 20\ncfn=(3)\ncalls=1 0\n0 90\ncfn=(4) _int_malloc\ncalls=1 0\n0 {search}\n\
             cfn=(5) free\ncalls=1 0\n0 5\nfn=(3)\n0 97\nfn=(4)\n0 {search}\nfn=(5)\n0 5\ntotals: {}\n",
            115 + search,
            132 + search
        )
    };
    for search in [1, 5000] {
        let mut functions = Functions::default();
        let dump = Dump::parse(&with_search(search), &mut functions).unwrap();
        assert_eq!(dump.with_fixed_allocations(&functions).instructions(), 10 + 7 + 2 * ALLOCATOR_CALL);
    }
}

#[test]
fn a_dump_that_is_cut_or_garbled_is_refused() {
    let error = |text: &str| Dump::parse(text, &mut Functions::default()).unwrap_err();
    assert_eq!(error(&DUMP[..DUMP.find("fn=(6)\n").unwrap()]), DumpError::CutShort);
    assert_eq!(error(&DUMP.replace("17 400\n", "")), DumpError::CutShort);
    assert_eq!(error(&DUMP.replace("+3 20", "+3 x")), DumpError::Malformed(5));
    assert_eq!(error("fn=(9)\n"), DumpError::Malformed(1));
}

#[test]
fn a_profile_adds_each_dump_to_its_own_columns() {
    let mut functions = Functions::default();
    let dump = Dump::parse(DUMP, &mut functions).unwrap();
    let mut profile = Profile::new(["script", "physics", "breaks"]);
    profile.add(&dump, &["script", "breaks"]);
    profile.add(&dump, &["script"]);
    let text = profile.text(&functions, "a\nscene");
    assert!(text.contains("cmd: a scene\nevents: Ir script physics breaks\nsummary: 1294 1294 0 647\n"), "{text}");
    assert!(text.contains("fn=(0) shatterbench_fracture::clip #0\n0 240 240 0 120\n"), "{text}");
    assert!(text.contains("cfn=(2) malloc #2\ncalls=6 0\n0 600 600 0 300\n"), "{text}");
}

#[test]
fn a_request_outside_valgrind_changes_no_value() {
    let sum: u64 = (1..=100).inspect(|_| Request::Zero.send()).map(std::hint::black_box).sum();
    assert_eq!(sum, 5050);
}
