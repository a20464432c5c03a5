//! Runs the examples of the manual: the `sh` blocks of its pages.

use crate::harness::{Folder, Server, repository};

fn run_examples(page: &str, server: &Server) -> String {
    let text = std::fs::read_to_string(repository().join("docs").join(page)).unwrap();
    let script: String = text.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap()).collect();
    let script = script.replace("http://127.0.0.1:8080", &server.url).replace("curl ", "curl --fail --noproxy '*' ");
    let folder = Folder::new();
    folder.write("examples.sh", script);
    folder.script("examples.sh", &[]).success()
}

#[test]
fn the_command_line_examples_work() {
    assert!(run_examples("command-line.md", &Server::start()).contains("Break-evens"));
}

#[test]
fn the_rest_examples_work() {
    assert!(run_examples("api.md", &Server::start()).contains("\"verdict\":\"keep\""));
}

#[test]
fn the_manual_lists_every_route_error_code_command_and_setting() {
    let page = |name: &str| std::fs::read_to_string(repository().join("docs").join(name)).unwrap();
    let (api, folder) = (page("api.md"), Folder::new());
    let specification = folder.run(&["schema", "openapi"]).json();
    for route in specification["paths"].as_object().unwrap().keys() {
        let resource = route.trim_start_matches("/api/v1").split('/').nth(1).unwrap();
        assert!(api.contains(&format!("/{resource}")), "{route}");
    }
    for code in specification["components"]["schemas"]["ErrorCode"]["enum"].as_array().unwrap() {
        assert!(api.contains(&format!("`{}`", code.as_str().unwrap())), "{code}");
    }
    let help = folder.run(&["-h"]).success();
    let commands = help.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    for command in commands.filter(|word| word.starts_with(char::is_alphabetic) && *word != "help") {
        assert!(page("command-line.md").contains(&format!("`{command}")), "{command}");
    }
    for flag in folder.run(&["serve", "-h"]).success().split_whitespace().filter(|word| word.starts_with("--")) {
        let flag = flag.trim_end_matches(|letter: char| !letter.is_alphabetic());
        assert!(flag == "--help" || page("operating.md").contains(&format!("`{flag}")), "{flag}");
    }
}
