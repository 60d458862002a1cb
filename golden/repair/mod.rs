//! `fix` and `stubs` in Go. `.ci/upstream` also has the real generator judge what they write.

mod fix;
mod stubs;
mod writing;

use crate::support::Project;

const METHODS: &str = "apis/v1/zz_generated.model_name.go";
const MAP: &str = "openapi/zz_generated.openapi.go";

/// Runs a command that must write nothing.
#[track_caller]
fn assert_untouched(project: &Project, args: &[&str], status: i32, words: &[&str]) {
    let before = project.snapshot();
    project.run(args).expect(status, words);
    assert!(project.snapshot() == before, "{args:?} changed a file");
}
