//! Made-up inputs of any size. Their names hold slashes, so the findings grow with them.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::inputs::Inputs;

/// A module with a map. Each type has its own field, and one more through `depth` embeds.
pub fn module(inputs: &Inputs, packages: usize, types: usize, depth: usize) -> PathBuf {
    let dir = inputs.fresh(&format!("module-{packages}-{types}-{depth}"));
    let mut map = "package openapi\n\nfunc GetOpenAPIDefinitions(ref common.ReferenceCallback) map[string]common.OpenAPIDefinition {\n\treturn map[string]common.OpenAPIDefinition{\n".to_owned();
    let mut schemas = String::new();
    for package in 0..packages {
        let mut code =
            format!("// +k8s:openapi-gen=true\npackage p\n\ntype e{depth} struct {{\n\tID string `json:\"id\"`\n}}\n");
        for level in 1..depth {
            writeln!(code, "type e{level} struct {{\n\te{} `json:\",inline\"`\n}}", level + 1).unwrap();
        }
        for index in 0..types {
            let [name, next] = [index, (index + 1) % types].map(|at| format!("\"example.com/m/p{package}.T{at}\""));
            let fields = format!("\te1 `json:\",inline\"`\n\tNext *T{} `json:\"next\"`", (index + 1) % types);
            writeln!(code, "\n// T{index} is one of many.\ntype T{index} struct {{\n{fields}\n}}").unwrap();
            writeln!(map, "\t\t{name}: schema_{package}_{index}(ref),").unwrap();
            writeln!(
                schemas,
                "func schema_{package}_{index}(ref common.ReferenceCallback) common.OpenAPIDefinition {{
	return common.OpenAPIDefinition{{
		Schema: spec.Schema{{SchemaProps: spec.SchemaProps{{Properties: map[string]spec.Schema{{
			\"id\": {{SchemaProps: spec.SchemaProps{{Type: []string{{\"string\"}}}}}},
			\"next\": {{SchemaProps: spec.SchemaProps{{Ref: ref({next})}}}},
		}}}}}},
		Dependencies: []string{{{next}}},
	}}
}}"
            )
            .unwrap();
        }
        fs::create_dir(dir.join(format!("p{package}"))).unwrap();
        fs::write(dir.join(format!("p{package}/doc.go")), code).unwrap();
    }
    fs::write(dir.join("map.go"), format!("{map}\t}}\n}}\n{schemas}")).unwrap();
    fs::write(dir.join("go.mod"), "module example.com/m\n").unwrap();
    dir
}

pub fn document(inputs: &Inputs, definitions: usize) -> PathBuf {
    let dir = inputs.fresh(&format!("document-{definitions}"));
    let reference = |index: usize| json!({"$ref": format!("#/definitions/example.com~1m.T{}", index % definitions)});
    let definition = |index| {
        let properties = json!({"id": {"type": "string"}, "next": reference(index + 1)});
        (format!("example.com/m.T{index}"), json!({"type": "object", "properties": properties}))
    };
    let path = |index| {
        let kind = json!({"group": "example.com", "version": "v1", "kind": format!("T{index}")});
        let get = json!({"x-kubernetes-group-version-kind": kind, "responses": {"200": {"schema": reference(index)}}});
        (format!("/t{index}"), json!({"get": get}))
    };
    let object = |entry: &dyn Fn(usize) -> (String, Value)| {
        let spell = |(key, value)| format!("\"{key}\": {value}");
        (0..definitions).map(entry).map(spell).collect::<Vec<_>>().join(",\n")
    };
    let text = format!(
        "{{\"swagger\": \"2.0\", \"paths\": {{{}}}, \"definitions\": {{{}}}}}",
        object(&path),
        object(&definition)
    );
    fs::write(dir.join("swagger.json"), text).unwrap();
    dir
}
