//! Holds the manual's lists to the product.

use crate::harness::{Folder, repository};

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
