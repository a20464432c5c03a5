//! Reads input files, and writes output files whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use breakeven_engine::{Plan, document};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::print::stdout_failed;
use crate::error::{Error, Result};
use crate::operations::documents::{Loaded, Stored, text_of};

/// The path that stands for standard input or output.
pub const STANDARD_STREAM: &str = "-";

/// A file's content, or standard input for `-`.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let outcome = if path == STANDARD_STREAM {
        io::stdin().read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    outcome.map(|_| bytes).map_err(|cause| Error::io(path, format!("cannot read it: {cause}")))
}

pub fn read_text(path: &Path) -> Result<String> {
    text_of(&read(path)?).map_err(|error| error.in_file(path.display().to_string()))
}

/// A process or model file.
pub fn load<T: Stored>(path: &Path) -> Result<Loaded<T>> {
    Loaded::parse(&read(path)?, Some(path.display().to_string()))
}

/// A YAML or JSON file.
pub fn parse<T: DeserializeOwned>(path: &Path) -> Result<T> {
    Ok(document::parse(&read_text(path)?).map_err(|error| error.in_file(path.display().to_string()))?)
}

/// A plan, or the best plan of a whole answer or check.
pub fn read_plan(path: &Path) -> Result<Plan> {
    let text = read_text(path)?;
    let plan = document::parse::<Value>(&text).and_then(|mut whole| match whole.get_mut("best") {
        Some(best) => document::from_value(best.take()).map_err(|error| error.at("best")),
        None => document::from_value(whole),
    });
    plan.map_err(|error| Error::from(error).located_in(&text).in_file(path.display().to_string()))
}

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Writes indented JSON, which suits version control.
pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write(path, (serde_json::to_string_pretty(value).map_err(Error::internal)? + "\n").as_bytes())
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |output| output.write_all(bytes).map_err(|cause| write_failed(path, cause)))
}

/// Has `fill` write a new file, which takes the place of the old one only once it is complete and on disk.
pub fn write_with<T>(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let failed = |cause| write_failed(path, cause);
    let fill = |output: &mut dyn Write| {
        let mut output = BufWriter::with_capacity(1 << 16, output);
        let outcome = fill(&mut output)?;
        output.flush().map_err(failed)?;
        Ok(outcome)
    };
    if path == STANDARD_STREAM {
        return fill(&mut io::stdout().lock());
    }
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe must not be replaced.
        return fill(&mut File::create(path).map_err(failed)?);
    }
    // Writing through a symbolic link keeps the link.
    let target = real_path(path).map_err(failed)?;
    let folder = target.parent().unwrap_or(&target);
    // `File::create_new` gives the usual permissions, where a temporary file would be private.
    let new = tempfile::Builder::new().prefix(".breakeven-").make_in(folder, |path| File::create_new(path));
    let mut new = new.map_err(failed)?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions()).map_err(failed)?;
    }
    let outcome = fill(new.as_file_mut())?;
    new.as_file().sync_all().map_err(failed)?;
    new.persist(&target).map_err(|refusal| failed(refusal.error))?;
    Ok(outcome)
}

fn real_path(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
}

pub fn write_failed(path: &Path, cause: io::Error) -> Error {
    if path == STANDARD_STREAM { stdout_failed(cause) } else { Error::io(path, format!("cannot write it: {cause}")) }
}

/// A result must never take the place of its source, or of another result.
pub fn refuse_same_file(paths: &[&Path]) -> Result<()> {
    let mut seen = Vec::new();
    for &path in paths.iter().filter(|path| **path != STANDARD_STREAM && (path.is_file() || !path.exists())) {
        let real = real_path(path).unwrap_or_else(|_| path.to_owned());
        if seen.contains(&real) {
            return Err(Error::io(path, "it is named twice and would be overwritten; choose another output"));
        }
        seen.push(real);
    }
    Ok(())
}
