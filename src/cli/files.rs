//! `upload` and `download`: the file tools, with a path in place of base64 that no model can type.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::arguments::FileFlags;
use super::{print, shell};
use crate::grocy::files::{LARGEST_FILE, check_name};
use crate::mcp::{CallState, Runner};
use crate::problem::{Code, Problem, Result, invalid};
use crate::tools::page::joined;

pub fn is_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub async fn upload(
    runner: Runner,
    path: &Path,
    mut file: FileFlags,
    dry_run: bool,
) -> Result<ExitCode> {
    let own_name = path.file_name().filter(|_| !is_stream(path));
    let own_name = own_name.map(|it| it.to_string_lossy().into_owned());
    file.name = file.name.or(own_name.filter(|name| check_name(name).is_ok()));
    if file.name.is_none() {
        return Err(invalid(
            "Give the file a name with --name. It needs an extension, as in manual.pdf, and none of / \\ : ; ? * { } < >.",
        ));
    }
    let bytes =
        read(path).map_err(|error| invalid(format!("Cannot read {}: {error}.", path.display())))?;
    if bytes.is_empty() {
        return Err(invalid("The file is empty, so it was not uploaded."));
    }
    let content = json!({"content_base64": BASE64_STANDARD.encode(bytes), "dry_run": dry_run});
    Ok(shell::run(runner, "file_upload", joined(json!(file), content)).await)
}

/// One byte past the limit is enough for the tool to refuse it.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> = match is_stream(path) {
        true => Box::new(io::stdin()),
        // Opening a pipe would block.
        false if !path.metadata()?.is_file() => return Err(io::Error::other("it is not a file")),
        false => Box::new(std::fs::File::open(path)?),
    };
    let mut bytes = Vec::new();
    source.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub async fn download(runner: Runner, to: &Path, file: FileFlags) -> Result<ExitCode> {
    let mut answer = runner.run("file_read", json!(file), CallState::new(|| false)).await.answer;
    if is_stream(to) {
        let bytes = answer.attachment.take().map(|file| file.bytes).unwrap_or_default();
        let mut stdout = io::stdout().lock();
        stdout
            .write_all(&bytes)
            .and_then(|()| stdout.flush())
            .map_err(|error| unwritten(to, error))?;
        eprintln!("{}", answer.json);
        return Ok(shell::exit_code(answer.status()));
    }
    let saved = answer.attachment.take().map(|file| {
        // The tool has refused any name with a path in it.
        let path = if to.is_dir() { to.join(file.name) } else { to.to_owned() };
        save(&path, &file.bytes).map_err(|error| unwritten(&path, error))
    });
    let saved = saved.transpose()?.map(|path| json!({"saved_to": path.to_string_lossy()}));
    let code = shell::exit_code(answer.status());
    print(joined(answer.json, saved.into()).to_string());
    Ok(code)
}

/// Whole or not at all, and never over anything that is there.
fn save(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    let mut staged = tempfile::NamedTempFile::new_in(folder).map_err(|error| error.kind())?;
    staged.write_all(bytes)?;
    staged.persist_noclobber(&path).map_err(|failed| failed.error)?;
    Ok(path)
}

fn unwritten(path: &Path, error: io::Error) -> Problem {
    let path = path.display();
    match error.kind() {
        io::ErrorKind::AlreadyExists => Code::Conflict
            .because(format!("{path} exists already, and was left alone. Give another path.")),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => {
            invalid(format!("Cannot write {path}: there is no such folder."))
        }
        _ => invalid(format!("Cannot write {path}: {error}.")),
    }
}
