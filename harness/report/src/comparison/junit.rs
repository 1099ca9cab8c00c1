//! JUnit XML. A regression is a failure, and what is inconclusive is skipped.

use maud::html;
use shatterbench_results::CaseId;
use shatterbench_results::compare::{Comparison, Judgement};

use super::counts::function_lines;
use super::findings::warnings;
use super::inputs;
use super::wording::{budget_sentence, metric_sentence, name};
use crate::plain::printable;
use crate::warnings::obstacle_texts;

struct Test {
    class: String,
    name: String,
    judgement: Judgement,
    message: String,
}

pub(super) fn xml(comparison: &Comparison) -> String {
    let message = |sentence: String, case: &CaseId, judgement| match judgement {
        Judgement::Passed => sentence,
        _ => [vec![sentence], inputs::changed(comparison, &[case])].concat().join(". "),
    };
    let metrics = comparison.cases.iter().flat_map(|case| case.metrics.iter().map(|metric| (&case.id, metric)));
    let metrics = metrics.map(|(id, metric)| Test {
        class: id.to_string(),
        name: name(metric),
        judgement: metric.judgement,
        message: message(
            [vec![metric_sentence(metric)], function_lines(metric)].concat().join(". "),
            id,
            metric.judgement,
        ),
    });
    let budgets = comparison.budgets.iter().map(|budget| Test {
        class: budget.id.to_string(),
        name: format!("budget of {} for {}", budget.limit, budget.key),
        judgement: budget.judgement,
        message: message(budget_sentence(budget), &budget.id, budget.judgement),
    });
    let obstacles = obstacle_texts(&comparison.obstacles).into_iter().map(|obstacle| Test {
        class: "shatterbench".into(),
        name: obstacle.clone(),
        judgement: Judgement::Inconclusive,
        message: obstacle,
    });
    let tests: Vec<Test> = metrics.chain(budgets).chain(obstacles).collect();
    let count = |judgement| tests.iter().filter(|test| test.judgement == judgement).count();
    let (failures, skipped) = (count(Judgement::Regressed), count(Judgement::Inconclusive));

    // maud escapes the five characters that XML needs escaped, and closes every element.
    let document = html! {
        testsuites name="shatterbench" tests=(tests.len()) failures=(failures) errors="0" {
            testsuite name="shatterbench" tests=(tests.len()) failures=(failures) errors="0" skipped=(skipped) {
                @for test in &tests {
                    "\n"
                    testcase classname=(test.class) name=(test.name) {
                        @match test.judgement {
                            Judgement::Regressed => failure message=(test.message) type="regression" { (test.message) },
                            Judgement::Inconclusive => skipped message={ "inconclusive: " (test.message) } {},
                            Judgement::Passed => system-out { (test.message) },
                        }
                    }
                }
                system-err { (warnings(comparison).join("\n")) }
            }
        }
    };
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", printable(&document.into_string()))
}
