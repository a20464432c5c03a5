//! Starts the binary, as a command or as a server.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The path of a file under `samples/`.
pub fn sample(path: &str) -> String {
    repository().join("samples").join(path).display().to_string()
}

/// The binary, without the settings of whoever runs the tests.
pub fn command() -> Command {
    without_settings(env!("CARGO_BIN_EXE_breakeven"))
}

fn without_settings(program: &str) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("BREAKEVEN_")) {
        command.env_remove(name);
    }
    command
}

/// Polls until `probe` gives a value.
#[track_caller]
pub fn eventually<T>(mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A temporary folder to run commands in.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.outcome(command().args(arguments))
    }

    /// Runs a shell script that finds the binary as `breakeven`.
    pub fn script(&self, path: &str, arguments: &[&str]) -> Outcome {
        let binaries = Path::new(env!("CARGO_BIN_EXE_breakeven")).parent().unwrap();
        let search = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
        self.outcome(without_settings("sh").args(["-e", path]).args(arguments).env("PATH", search))
    }

    fn outcome(&self, command: &mut Command) -> Outcome {
        let output = command.current_dir(&self.0).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Outcome { code: output.status.code().unwrap(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// Standard output of a command that must succeed.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, 0, "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.success()).unwrap()
    }

    /// Standard error of a command that must be refused.
    #[track_caller]
    pub fn refusal(self) -> String {
        assert_eq!(self.code, 2, "{self:?}");
        self.stderr
    }
}

/// A server on a free port. Dropping it kills it.
pub struct Server {
    pub url: String,
    child: Child,
    folder: Folder,
    agent: ureq::Agent,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    /// With more arguments to `serve`. Without `--store`, it has a store of its own.
    pub fn with(arguments: &[&str]) -> Self {
        Self::spawn(command(), arguments)
    }

    /// As [`Self::with`], in a shell that has run these commands.
    pub fn after(prelude: &str, arguments: &[&str]) -> Self {
        let mut shell = without_settings("sh");
        shell.args(["-ec", &format!("{prelude}; exec \"$@\""), "sh", env!("CARGO_BIN_EXE_breakeven")]);
        Self::spawn(shell, arguments)
    }

    fn spawn(mut command: Command, arguments: &[&str]) -> Self {
        let folder = Folder::new();
        let mut child = command
            .args(["serve", "--format", "json"])
            .args(arguments)
            .env("BREAKEVEN_LISTEN", "127.0.0.1:0")
            .env("BREAKEVEN_STORE", format!("sqlite://{}", folder.path("store.sqlite").display()))
            .stdout(Stdio::piped())
            .stderr(File::create(folder.path("log")).unwrap())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let started: Value = serde_json::from_str(&line).unwrap_or_else(|_| panic!("{}", folder.read("log")));
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).max_idle_connections(0);
        let agent = agent.timeout_global(Some(Duration::from_secs(120))).build().into();
        Self { url: started["url"].as_str().unwrap().replace("0.0.0.0", "127.0.0.1"), child, folder, agent }
    }

    /// What it has logged so far.
    pub fn log(&self) -> String {
        self.folder.read("log")
    }

    /// Sends SIGTERM.
    pub fn terminate(&self) {
        assert!(Command::new("sh").args(["-c", &format!("kill {}", self.child.id())]).status().unwrap().success());
    }

    pub fn wait(&mut self) -> ExitStatus {
        eventually(|| self.child.try_wait().unwrap())
    }

    /// A path that does not start with a slash lies under `/api/v1/`.
    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: impl AsRef<[u8]>) -> Reply {
        let prefix = if path.starts_with('/') { "" } else { "/api/v1/" };
        let request = ureq::http::Request::builder().method(method).uri(format!("{}{prefix}{path}", self.url));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let response = match body.as_ref() {
            [] => self.agent.run(request.body(()).unwrap()),
            body => self.agent.run(request.body(body).unwrap()),
        };
        let (head, mut body) = response.unwrap_or_else(|error| panic!("{error}\n{}", self.log())).into_parts();
        Reply { status: head.status.as_u16(), headers: head.headers, body: body.with_config().read_to_vec().unwrap() }
    }

    /// Starts a request under `/api/v1/`, and sends all but the last `held_back` bytes of its body.
    pub fn begin(&self, method: &str, path: &str, headers: &str, body: &str, held_back: usize) -> TcpStream {
        let mut connection = TcpStream::connect(self.url.trim_start_matches("http://")).unwrap();
        let head = format!("{method} /api/v1/{path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{headers}");
        write!(connection, "{head}Content-Length: {}\r\n\r\n{}", body.len(), &body[..body.len() - held_back]).unwrap();
        connection
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, &[], "")
    }

    pub fn delete(&self, path: &str) -> Reply {
        self.send("DELETE", path, &[], "")
    }

    pub fn post(&self, path: &str, body: &Value) -> Reply {
        self.send("POST", path, &[("content-type", "application/json")], body.to_string())
    }

    pub fn put(&self, path: &str, body: &Value) -> Reply {
        self.send("PUT", path, &[("content-type", "application/json")], body.to_string())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}

pub struct Reply {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    /// Empty if there is no such header.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn success(self) -> Self {
        assert!((200..300).contains(&self.status), "{} {}", self.status, self.text());
        self
    }

    /// The body of a request that must succeed.
    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_slice(&self.success().body).unwrap()
    }

    /// The problem document of a request that must be refused with this status and code.
    #[track_caller]
    pub fn problem(self, status: u16, code: &str) -> Value {
        assert_eq!((self.status, self.header("content-type")), (status, "application/problem+json"), "{}", self.text());
        let problem: Value = serde_json::from_slice(&self.body).unwrap();
        assert_eq!(problem["code"], code, "{problem}");
        problem
    }
}
