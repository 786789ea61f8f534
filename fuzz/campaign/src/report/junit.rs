//! `junit.xml`: a new finding is a failure, a known one or what was not tested is skipped, and a fixed one passes.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::Overview;

fn case(class: &str, name: &str, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(name, status);
    case.set_classname(class);
    case
}

pub fn xml(overview: &Overview) -> String {
    let mut suite = TestSuite::new(&overview.campaign.toolchain);
    // Some readers take a report without a test for a broken one.
    let mut status = TestCaseStatus::success();
    if !overview.untested.shortfalls.is_empty() {
        status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(overview.untested.shortfalls.join("; "));
    }
    let mut campaign = case("mlir-hunt", "the campaign ran to its end", status);
    campaign.set_system_out(overview.effort());
    suite.add_test_case(campaign);
    let suppressed =
        overview.suppressions.iter().map(|(name, count, _)| format!("suppressed as {name}: {count}"));
    let notes = overview.untested.notes.iter().cloned().chain(suppressed);
    suite.add_test_cases(notes.map(|note| case("untested", &note, TestCaseStatus::skipped())));
    suite.add_test_cases(overview.findings.iter().map(|finding| {
        let (record, mut status) = (&finding.record, TestCaseStatus::non_success(NonSuccessKind::Failure));
        status
            .set_type(record.kind.to_string())
            .set_message(&record.message)
            .set_description(&finding.report);
        case("new", &record.signature, status)
    }));
    suite.add_test_cases(
        overview.known.iter().map(|(signature, _)| case("known", signature, TestCaseStatus::skipped())),
    );
    suite.add_test_cases(
        overview.fixed.iter().map(|signature| case("fixed", signature, TestCaseStatus::success())),
    );
    let mut report = Report::new("mlir-hunt");
    report.add_test_suite(suite);
    report.to_string().expect("writing to a string does not fail")
}
