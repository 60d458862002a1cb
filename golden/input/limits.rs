//! Past a limit there is a refusal, and every cycle ends.

use crate::support::{Project, Run};

/// A run that needs more memory or CPU than this dies, and so fails the test.
fn capped(project: &Project, args: &str) -> Run {
    let caps = if cfg!(target_os = "linux") { "ulimit -d 700000; ulimit -t 60;" } else { "" };
    project.run_in_shell(&format!("{caps} RAYON_NUM_THREADS=2 exec \"$0\" {args}"))
}

fn package(code: &str) -> Project {
    Project::module(&format!("-- doc.go --\n// +k8s:openapi-gen=true\npackage m\n{code}\n"))
}

#[test]
fn a_huge_file_is_refused() {
    let project = package("");
    for name in ["a.go", "a.json"] {
        std::fs::File::create(project.path(name)).unwrap().set_len(4 << 30).unwrap();
        capped(&project, "check").expect(0, &[&format!("{name}:1:1: unchecked"), "64 MiB"]);
    }
    capped(&project, "check a.json").expect(2, &["64 MiB"]);
    capped(&project, "check - < a.json").expect(2, &["64 MiB"]);
}

#[test]
fn go_that_is_too_large_or_too_deep_is_unchecked() {
    let numbered = |count, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    let named_by =
        |constant| format!("type A struct{{}}\nfunc (A) OpenAPIModelName() string {{ return {constant} }}\n");
    for (code, cause) in [
        (format!("type A struct {{\n{}}}", numbered(200_000, |n| format!("F{n} int\n"))), "1 MiB"),
        (format!("type A {}int{}", "struct { A ".repeat(50_000), "}".repeat(50_000)), "256 levels"),
        (format!("type A struct {{ B {}int }}", "*".repeat(100_000)), "256 levels"),
        (format!("type A struct {{ B {}int }}", "[]".repeat(100_000)), "256 levels"),
        (format!("var a = {}", "(".repeat(100_000)), "256 levels"),
        (
            numbered(300, |n| format!("type t{n} struct {{ t{} }}\n", n + 1))
                + "type t300 struct{}\ntype A struct { t0 }",
            "256",
        ),
        (
            named_by("c0") + &numbered(60, |n| format!("const c{n} = c{0} + c{0}\n", n + 1)) + "const c60 = `a`",
            "unchecked",
        ),
        (named_by("c0") + &numbered(5000, |n| format!("const c{n} = c{}\n", n + 1)), "unchecked"),
    ] {
        capped(&package(&code), "check").expect(0, &["unchecked: ", cause]);
    }
}

#[test]
fn a_lattice_of_embeds_takes_no_exponential_time() {
    let level = |n: usize| {
        format!("type a{n} struct {{ a{0}; b{0} }}\ntype b{n} struct {{ a{0}; b{0} }}\n", n + 1)
            .replace("; ", " `json:\",inline\"`; ")
            .replace(" }", " `json:\",inline\"` }")
    };
    let code = (0..60).map(level).collect::<String>()
        + "type a60 struct{}\ntype b60 struct{}\ntype A struct { a0 `json:\",inline\"` }";
    for args in ["check", "names", "openapi .", "openapi . --upstream", "stubs --diff"] {
        assert!(capped(&package(&code), args).status <= 1, "{args}");
    }
}

#[test]
fn cycles_in_go_end() {
    for code in [
        "type A struct { *B `json:\",inline\"` }\ntype B struct { *A `json:\",inline\"` }",
        "type A struct { F B }\ntype B = C\ntype C = B",
        "type A B\ntype B A",
        "type A struct { F L }\ntype L []L",
        "type A struct { F P }\ntype P *P",
        "type A struct { F G[int] }\ntype G[T any] struct { Next *G[[]T] }",
    ] {
        for args in ["check", "names", "why A", "openapi A", "openapi A --upstream", "stubs --diff", "fix --diff"] {
            assert!(capped(&package(code), args).status <= 2, "{args} on {code}");
        }
    }
}

#[test]
fn documents_that_are_too_deep_or_expand_too_far_are_refused() {
    let aliases: String = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    let references: String = (0..40)
        .map(|n| {
            format!("  d{n}: {{properties: {{a: REF, b: REF}}}}\n")
                .replace("REF", &format!("{{$ref: '#/definitions/d{}'}}", n + 1))
        })
        .collect();
    for (text, args, status) in [
        (format!("swagger: '2.0'\na0: &a0 x\n{aliases}"), "check a.yaml", 2),
        (format!("{{\"swagger\": \"2.0\", \"a\": {}", "[".repeat(1_000_000)), "check a.yaml", 2),
        (format!("swagger: '2.0'\ndefinitions:\n{references}  d40: {{type: string}}"), "inline a.yaml --root d0", 2),
    ] {
        let project = Project::new("");
        project.write("a.yaml", text);
        capped(&project, args).expect(status, &["limit"]);
    }
}

#[test]
fn cycles_of_references_end() {
    let project = package("type A struct { B int }");
    project.write("a.yaml", "swagger: '2.0'\ndefinitions:\n  com.example.m.A: {$ref: '#/definitions/B'}\n  B: {allOf: [{$ref: '#/definitions/com.example.m.A'}]}\n");
    capped(&project, "check a.yaml --reference a.yaml").expect(0, &[]);
    capped(&project, "why B").expect(0, &[]);
    capped(&project, "inline a.yaml --root B").expect(1, &["cycle"]);
}
