//! The document around the definitions.

use serde_json::{Value, json};

use super::{Options, Schema};
use crate::go_types::TypeName;
use crate::spec::Version;

/// `roots` are the types that were asked for, each with the reference to it.
pub(super) fn document(roots: &[(TypeName, &str)], definitions: Schema, options: &Options) -> Value {
    let (title, version) = match roots {
        [(only, _)] => (only.name, only.import_path.rsplit('/').next().unwrap_or_default()),
        _ => ("Go types", "unversioned"),
    };
    let info = json!({"title": title, "version": version});
    let webhook = options
        .webhook
        .iter()
        .zip(roots)
        .map(|(path, root)| (path.clone(), json!({"post": operation(*root, options.version)})));
    let paths: Schema = webhook.collect();
    match options.version {
        Version::Swagger2 => json!({"swagger": "2.0", "info": info, "paths": paths, "definitions": definitions}),
        version => {
            let number = if version == Version::OpenApi30 { "3.0.3" } else { "3.1.0" };
            json!({"openapi": number, "info": info, "paths": paths, "components": {"schemas": definitions}})
        }
    }
}

fn operation((go_type, reference): (TypeName, &str), version: Version) -> Value {
    let (id, schema) = (format!("handle{}", go_type.name), json!({"$ref": reference}));
    if version == Version::Swagger2 {
        return json!({
            "operationId": id,
            "consumes": ["application/json"],
            "produces": ["application/json"],
            "parameters": [{"name": "body", "in": "body", "required": true, "schema": schema}],
            "responses": {"200": {"description": "OK", "schema": schema}},
        });
    }
    let content = json!({"application/json": {"schema": schema}});
    json!({
        "operationId": id,
        "requestBody": {"required": true, "content": content},
        "responses": {"200": {"description": "OK", "content": content}},
    })
}
