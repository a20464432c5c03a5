//! Runs the examples of the README, the manual and the samples' pages.
//!
//! A page is one shell script, run in a folder that holds the samples. What a fenced block is for follows its language:
//!
//! | block | is |
//! |---|---|
//! | `sh` | run |
//! | `console` | run where a line starts with `$`, and must print the other lines |
//! | `LANGUAGE file=NAME` | saved under that name |
//! | `LANGUAGE output` | part of what was last run prints, spaces aside. `…` stands for any text |
//! | `LANGUAGE from=PATH` | quoted from a file of the repository that other tests run |
//! | `LANGUAGE not-run` | too slow, endless or for another machine. Only the flags of its `breakeven` lines are checked |
//! | `text`, or no language | prose |
//! | `<!-- test: COMMANDS -->` | run, and hidden from readers |

use std::path::PathBuf;

use crate::harness::{Folder, Server, repository};

/// It needs PostgreSQL, DuckDB and a minute, so `samples/tutorial/run.sh` runs its `sh` blocks.
const TUTORIAL: &str = "tutorial.md";
const USUAL_SERVER: &str = "http://127.0.0.1:8080";
const SEPARATOR: &str = "<the next example>";
const PRELUDE: &str = "
breakeven samples -o samples >/dev/null
curl() { command curl --silent --show-error --fail-with-body --noproxy '*' \"$@\"; }
";

/// Commands, and the texts that they must print.
#[derive(Default)]
struct Example {
    line: usize,
    commands: String,
    outputs: Vec<String>,
}

/// Each fenced block and hidden step: its line, the words after its fence, and its text.
fn blocks(page: &str) -> Vec<(usize, Vec<&str>, String)> {
    let (mut blocks, mut lines) = (Vec::new(), (1..).zip(page.lines()));
    while let Some((number, line)) = lines.next() {
        let mut until = |end: &str| -> String {
            lines.by_ref().take_while(|(_, line)| line.trim() != end).flat_map(|(_, line)| [line, "\n"]).collect()
        };
        if let Some(hints) = line.trim_start().strip_prefix("```") {
            blocks.push((number, hints.split_whitespace().collect(), until("```")));
        } else if let Some(rest) = line.strip_prefix("<!-- test:") {
            blocks.push((number, vec!["sh"], rest.strip_suffix("-->").map_or_else(|| until("-->"), str::to_owned)));
        }
    }
    blocks
}

/// Runs the `breakeven` commands of a text with `--help`, which comes too late to excuse a wrong flag.
fn flag_checks(text: &str) -> String {
    let joined = text.replace("\\\n", " ");
    let commands = joined.lines().filter_map(|line| line.trim_start_matches("$ ").strip_prefix("breakeven "));
    commands.map(|rest| format!("breakeven {} --help >/dev/null\n", rest.split(" #").next().unwrap())).collect()
}

fn examples(page: &str) -> Result<Vec<Example>, String> {
    let mut examples: Vec<Example> = Vec::new();
    for (line, hints, text) in blocks(page) {
        let run = |commands: String| Example { line, commands, ..Example::default() };
        match hints[..] {
            [] | ["text"] => {}
            ["sh"] => examples.push(run(text)),
            ["console"] => {
                let commands = text.lines().filter_map(|line| line.strip_prefix("$ ")).collect::<Vec<_>>().join("\n");
                let outputs = text.lines().filter(|line| !line.starts_with("$ ")).map(str::to_owned).collect();
                examples.push(Example { outputs, ..run(commands) });
            }
            [_, "not-run"] => examples.push(run(flag_checks(&text))),
            [_, "output"] if !examples.is_empty() => examples.last_mut().unwrap().outputs.push(text),
            [_, hint] if hint.starts_with("file=") => {
                examples.push(run(format!("cat >{} <<'END OF FILE'\n{text}END OF FILE", &hint["file=".len()..])));
            }
            [_, hint] if hint.starts_with("from=") => {
                let source = std::fs::read_to_string(repository().join(&hint["from=".len()..])).unwrap();
                if !holds(&source, &text.replace('\n', "…")) {
                    return Err(format!("{line}: the file does not have these lines"));
                }
            }
            _ => return Err(format!("{line}: say what this block is for, as the top of {} explains", file!())),
        }
    }
    Ok(examples)
}

/// Whether the text has the expected pieces in order.
fn holds(text: &str, expected: &str) -> bool {
    let [text, expected] = [text, expected].map(|text| text.split_whitespace().collect::<String>());
    expected.split('…').try_fold(text.as_str(), |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

/// Runs a page, and gives the number of its examples, or else the line of the first that fails and why.
fn run(page: &str) -> Result<usize, String> {
    let examples = examples(page)?;
    let script: String = examples.iter().map(|example| format!("echo '{SEPARATOR}'\n{}\n", example.commands)).collect();
    let server = script.contains(USUAL_SERVER).then(Server::start);
    let script = server.as_ref().map_or(script.clone(), |server| script.replace(USUAL_SERVER, &server.url));
    let folder = Folder::new();
    folder.write("examples.sh", PRELUDE.to_owned() + &script);
    let outcome = folder.script("examples.sh", &[]);
    let printed: Vec<&str> = outcome.stdout.split(SEPARATOR).skip(1).collect();
    if outcome.code != 0 {
        let line = examples[..printed.len()].last().map_or(0, |example| example.line);
        return Err(format!("{line}: exit code {}\n{}{}", outcome.code, printed.last().unwrap_or(&""), outcome.stderr));
    }
    for (example, printed) in examples.iter().zip(printed) {
        if let Some(missing) = example.outputs.iter().find(|output| !holds(printed, output)) {
            return Err(format!("{}: the page shows\n{missing}\nbut the example prints\n{printed}", example.line));
        }
    }
    Ok(examples.len())
}

fn pages() -> Vec<PathBuf> {
    let within =
        |folder: &str| std::fs::read_dir(repository().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let readmes = within("samples").chain([repository().to_owned()]).map(|folder| folder.join("README.md"));
    let is_page = |path: &PathBuf| path.is_file() && path.extension().is_some_and(|extension| extension == "md");
    within("docs").chain(readmes).filter(is_page).filter(|path| !path.ends_with(TUTORIAL)).collect()
}

#[test]
fn every_pages_examples_work() {
    let (mut count, mut failures) = (0, String::new());
    for path in pages() {
        match run(&std::fs::read_to_string(&path).unwrap()) {
            Ok(examples) => count += examples,
            Err(failure) => failures += &format!("\n{}:{failure}\n", path.display()),
        }
    }
    assert!(failures.is_empty(), "{failures}");
    assert!(count > 40, "only {count} examples were found");
}

#[test]
fn a_wrong_example_is_found_at_its_line() {
    for (page, failure) in [
        ("```sh\ntrue\n```\n```sh\nbreakeven ask nothing\n```", "4: exit code 2"),
        ("```sh\necho 1 2 3\n```\n```text output\n3 … 1\n```", "1: the page shows"),
        ("```console\n$ echo one\ntwo\n```", "1: the page shows"),
        ("```sh not-run\nbreakeven serve --listens 80  # comment\n```", "1: exit code 2"),
        ("```yaml file=a.yaml\na: $b\n```\n<!-- test: grep -q c a.yaml -->", "4: exit code 1"),
        ("```rust from=README.md\nfn nowhere() {}\n```", "1: the file does not have"),
        ("```yaml\na: 1\n```", "1: say what"),
    ] {
        assert!(run(page).is_err_and(|error| error.starts_with(failure)), "{page}: {:?}", run(page));
    }
}
