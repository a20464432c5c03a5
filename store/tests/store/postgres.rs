//! A real PostgreSQL for tests, in a temporary folder. Other crates' tests include this file by its path.
#![allow(dead_code)]

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

pub struct Postgres {
    folder: PathBuf,
    /// Stops the server and removes the folder when its input closes, so also when the tests are killed.
    janitor: Child,
}

/// The URL of a new, empty database: on the server that `BREAKEVEN_TEST_POSTGRES` names, or else on one that all
/// tests of this program share.
pub fn new_database() -> String {
    static SHARED: OnceLock<Postgres> = OnceLock::new();
    match std::env::var("BREAKEVEN_TEST_POSTGRES") {
        Ok(url) => create_database(&url),
        Err(_) => SHARED.get_or_init(Postgres::start).new_database(),
    }
}

/// Runs SQL with `psql` and returns the bare output.
pub fn psql(url: &str, sql: &str) -> String {
    run(Command::new(program("psql")).args(["-XAtq", "-v", "ON_ERROR_STOP=1", "-c", sql, url]))
}

/// One of PostgreSQL's programs: from Debian's newest version, or else from the `PATH`.
pub fn program(name: &str) -> PathBuf {
    let versions = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    versions
        .map(|version| version.path().join("bin").join(name))
        .filter(|path| path.exists())
        .max()
        .unwrap_or(name.into())
}

impl Postgres {
    /// A server of the caller's own. It listens on a socket in its folder, so that no port can clash.
    pub fn start() -> Self {
        let folder = tempfile::Builder::new().prefix("breakeven-postgres").tempdir_in("/tmp").unwrap().keep();
        if folder.metadata().unwrap().uid() == 0 {
            std::os::unix::fs::chown(&folder, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let janitor = as_owner(&folder, Path::new("sh"))
            .args(["-c", r#"read _; "$0" stop -D data -m immediate; rm -rf "$1""#])
            .args([&program("pg_ctl"), &folder])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .unwrap();
        let options = ["-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"];
        run(as_owner(&folder, &program("initdb")).args(options));
        let server = Self { folder, janitor };
        server.control("start");
        server
    }

    /// Stops the server as a crash would, and starts it again.
    pub fn restart(&self) {
        self.control("restart");
    }

    pub fn new_database(&self) -> String {
        create_database(&format!("postgres://postgres@localhost/postgres?host={}", self.folder.display()))
    }

    fn control(&self, action: &str) {
        let settings = format!("-c listen_addresses='' -c max_connections=300 -k {}", self.folder.display());
        let options = [action, "-D", "data", "-l", "log", "-m", "immediate", "-w", "-t", "200", "-o", &settings];
        run(as_owner(&self.folder, &program("pg_ctl")).args(options));
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        // Waiting closes the janitor's input.
        let _ = self.janitor.wait();
    }
}

fn create_database(server: &str) -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let name = format!("test_{}_{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
    psql(server, &format!("CREATE DATABASE {name}"));
    format!("{server}{}dbname={name}", if server.contains('?') { '&' } else { '?' })
}

fn as_owner(folder: &Path, program: &Path) -> Command {
    let owner = folder.metadata().unwrap();
    let mut command = Command::new(program);
    command.current_dir(folder).uid(owner.uid()).gid(owner.gid());
    command
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}; is PostgreSQL installed?"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}
