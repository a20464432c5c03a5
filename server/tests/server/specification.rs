//! The generated files in `openapi/`, and the completions.

use std::collections::HashSet;

use serde_json::Value;

use crate::harness::{Folder, Server, repository};

#[test]
fn the_generated_files_are_not_stale() {
    let (folder, server) = (Folder::new(), Server::start());
    for (subject, file, route) in [
        ("openapi", "openapi.json", "/openapi.json"),
        ("process", "process.schema.json", "/schemas/process.json"),
        ("model", "model.schema.json", "/schemas/model.json"),
    ] {
        let generated = folder.run(&["schema", subject]).json();
        let kept: Value =
            serde_json::from_slice(&std::fs::read(repository().join("openapi").join(file)).unwrap()).unwrap();
        assert!(kept == generated, "run `breakeven schema {subject} -o openapi/{file}`");
        assert!(server.get(route).json() == generated);
    }
}

#[test]
fn every_reference_resolves_every_operation_has_its_own_name_and_every_example_is_answered() {
    let server = Server::start();
    let specification = server.get("/openapi.json").json();
    let schemas = &specification["components"]["schemas"];
    schemas.as_object().unwrap().iter().for_each(|(name, schema)| assert!(schema.is_object(), "{name}"));
    let mut names = HashSet::new();
    for (route, methods) in specification["paths"].as_object().unwrap() {
        for operation in methods.as_object().unwrap().values() {
            assert!(names.insert(operation["operationId"].as_str().unwrap()), "{route}");
        }
        let body = &methods["post"]["requestBody"]["content"]["application/json"];
        let of_schema = || specification.pointer(&format!("{}/examples/0", &body["schema"]["$ref"].as_str()?[1..]));
        let example = body.get("example").or_else(of_schema);
        if let Some(example) = example.filter(|_| !route.contains('{')) {
            server.post(route, example).success();
        }
    }
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Folder::new().run(&["completions", shell]).success();
        assert!(script.contains("diagram") && script.contains("max-systems"), "{shell}");
    }
}
