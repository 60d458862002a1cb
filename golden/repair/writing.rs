//! How files are written.

use super::{MAP, METHODS, assert_untouched};
use crate::support::Project;

/// As a Windows editor saves it.
fn resaved(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[test]
fn a_patch_is_in_the_form_that_git_applies() {
    let project = Project::new("");
    project.write("my api/a.yaml", "swagger: '2.0'\r\ndefinitions:\r\n  a.io/v1.T: {}");
    let args = ["-C", "my api", "fix", "--diff"];
    assert_untouched(&project, &args, 1, &[]);
    let expected = [
        "diff --git a/my api/a.yaml b/my api/a.yaml\n--- a/my api/a.yaml\t\n+++ b/my api/a.yaml\t\n",
        "@@ -1,3 +1,3 @@\n swagger: '2.0'\r\n definitions:\r\n",
        "-  a.io/v1.T: {}\n\\ No newline at end of file\n+  io.a.v1.T: {}\n\\ No newline at end of file\n",
    ];
    assert_eq!(project.run(&args).stdout, expected.concat());
    project.run(&args[..3]).expect(0, &[]);
    assert_eq!(project.run(&args).expect(0, &[]).stdout, "");
}

#[test]
fn line_endings_and_the_byte_order_mark_stay() {
    let (clean, saved) = (Project::example("slash-names"), Project::example("slash-names"));
    let edited = ["apis/v1/doc.go", MAP];
    edited.iter().for_each(|name| saved.write(name, resaved(&saved.read(name))));
    [&clean, &saved].iter().for_each(|project| drop(project.run(&["fix"]).expect(0, &[])));
    for name in edited {
        assert_eq!(saved.read(name), resaved(&clean.read(name)));
    }
    assert_eq!(saved.read(METHODS), clean.read(METHODS).replace('\n', "\r\n"));
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::example("slash-names");
    let target = project.path("kept.txt");
    fs::rename(project.path(MAP), &target).unwrap();
    symlink("../kept.txt", project.path(MAP)).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    project.run(&["fix"]).expect(0, &[]);
    assert!(project.path(MAP).is_symlink() && project.read("kept.txt").contains("OpenAPIModelName"));
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(unix)]
#[test]
fn a_failed_write_changes_nothing() {
    let project = Project::example("slash-names");
    project.edit(MAP, "package openapi\n", &format!("package openapi\n{}", "// Padding.\n".repeat(1000)));
    let before = project.snapshot();
    // The two small files fit in the limit, and the map does not.
    let run = project.run_in_shell("trap '' XFSZ; ulimit -f 4; exec \"$0\" fix");
    run.expect(2, &[MAP, "no file was changed"]);
    assert_eq!(project.snapshot(), before);
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_every_file_old_or_every_file_new() {
    let repaired = Project::example("slash-names");
    let before = repaired.snapshot();
    repaired.run(&["fix"]).expect(0, &[]);
    for delay in 0..20 {
        let project = Project::example("slash-names");
        project.run_in_shell(&format!("\"$0\" fix & sleep 0.{:03}; kill $!; wait", delay * 5));
        assert!([&before, &repaired.snapshot()].contains(&&project.snapshot()), "after {delay} steps");
    }
}
