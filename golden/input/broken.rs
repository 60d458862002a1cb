//! A broken file is named, with its line and cause, and the rest is still checked.

use crate::support::{Project, subjects};

/// The example, which has two slash names, with one more file.
#[track_caller]
fn assert_named(project: &Project, path: &str, line: u64, cause: &str) {
    let report = project.check(&[]);
    let gaps = report["unchecked"].as_array().unwrap();
    let is_it = |gap: &serde_json::Value| {
        gap["path"] == path && gap["line"] == line && gap["reason"].as_str().unwrap().contains(cause)
    };
    assert!(gaps.iter().any(is_it), "{path}:{line} {cause}: {gaps:?}");
    assert_eq!(subjects(&report, "slash-name").len(), 2);
}

#[test]
fn each_fault_has_its_line_and_cause() {
    let utf16: Vec<_> = "\u{feff}swagger: '2.0'\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let faults: [(&str, &[u8], u64, &str); 10] = [
        ("p/doc.go", b"// +k8s:openapi-gen=true\npackage p\ntype A struct {\n<<<<<<< HEAD\n}\n", 4, "conflict"),
        ("p/doc.go", b"// +k8s:openapi-gen=true\npackage p\ntype A struct {\n\tB int", 3, "cut off"),
        ("p/doc.go", b"// +k8s:openapi-gen=true\npackage p\n// caf\xe9\n", 3, "not UTF-8"),
        ("p/doc.go", b"// +k8s:openapi-gen=true\npackage p\ntype A struct {\n\tB int int\n}\n", 4, "does not parse"),
        ("p/go.mod", b"module p\n<<<<<<< HEAD\n", 2, "conflict"),
        ("p/go.mod", b"module p\nrequire (\n", 2, "cut off"),
        ("a.json", b"{\"swagger\": \"2.0\",\n\"paths\": {", 2, "ends too early"),
        ("a.yaml", b"swagger: '2.0'\n<<<<<<< HEAD\n", 2, "conflict"),
        ("a.yaml", b"swagger: '2.0'\ninfo: caf\xe9\n", 2, "not UTF-8"),
        ("a.yaml", &utf16, 1, "not UTF-8"),
    ];
    for (name, content, line, cause) in faults {
        let project = Project::example("slash-names");
        project.write("p/doc.go", "// +k8s:openapi-gen=true\npackage p\n");
        project.write(name, content);
        assert_named(&project, name, line, cause);
        if name.starts_with("a.") {
            for command in ["check", "fix", "inline"] {
                project.run(&[command, name]).expect(2, &[&format!("{name}:{line}:"), cause]);
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn links_that_lead_nowhere_are_unreadable_files() {
    for (name, target) in [("p/a.go", "a.go"), ("p/a.go", "gone"), ("a.yaml", "a.yaml")] {
        let project = Project::example("slash-names");
        project.write("p/doc.go", "package p\n");
        std::os::unix::fs::symlink(target, project.path(name)).unwrap();
        std::os::unix::fs::symlink("..", project.path("p/up")).unwrap();
        assert_named(&project, name, 1, "cannot be read");
    }
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_is_no_failure() {
    let types: String = (0..3000).map(|n| format!("type T{n} struct{{}}\n")).collect();
    let project = Project::module(&format!("-- doc.go --\n// +k8s:openapi-gen=true\npackage m\n{types}"));
    for command in ["names", "check --format json", "openapi ."] {
        let run = project.run_in_shell(&format!("(\"$0\" {command}; echo $? >&2) | true"));
        assert_eq!(run.stderr, "0\n", "{command}");
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let project = Project::module(
        r##"-- doc.go --
package m
type Cart struct{}
func (Cart) OpenAPIModelName() string { return "a/\x1b[2J\u009b.Cart" }
-- a.json --
{"swagger": "2.0", "definitions": {"a/\u001b[2J\u009b.Cart": {"$ref": "#/definitions/\u001b[2J"}}}
"##,
    );
    for args in [&["check"][..], &["names"], &["why", "Cart"], &["inline", "a.json", "--root", "Cart"], &["fix"]] {
        let run = project.run(&[args, &["--color", "always"]].concat());
        let printed = run.stdout + &run.stderr;
        assert!(printed.contains("[2J") && !printed.contains("\x1b[2J") && !printed.contains('\u{9b}'), "{printed:?}");
    }
}
