//! Runs Hermes, and a script in Hermes's own Python, whichever kind of launcher `hermes` is.

use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use tokio::process::Command;

const ANSWER_LIMIT: Duration = Duration::from_secs(90);
/// Hermes's bootstrap code sets up its packages and then starts Hermes. This disables the start.
const WITHOUT_STARTING: &str = "import runpy; runpy.run_module = lambda *_, **__: {}";

/// Runs the program, and returns its stdout and stderr.
pub async fn output(program: &Path, arguments: &[impl AsRef<OsStr>]) -> Option<(String, String)> {
    let mut command = Command::new(program);
    command.args(arguments).env("NO_COLOR", "1").stdin(Stdio::null()).kill_on_drop(true);
    let output = tokio::time::timeout(ANSWER_LIMIT, command.output()).await.ok()?.ok()?;
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Some((text(&output.stdout), text(&output.stderr)))
}

/// What the script printed after "outcome: ". It prints none in a Python that is not Hermes's.
pub async fn run_inside(hermes: &Path, script: &str, arguments: &[String]) -> Option<String> {
    let run = async |python: &Path, code: &str| {
        // -I keeps a utils.py in the current folder from being imported in place of Hermes's.
        let all: Vec<&str> =
            ["-I", "-c", code].into_iter().chain(arguments.iter().map(String::as_str)).collect();
        let (stdout, _) = output(python, &all).await?;
        stdout.lines().find_map(|line| line.strip_prefix("outcome: ")).map(str::to_owned)
    };
    for python in named_interpreters(hermes) {
        if let Some(outcome) = run(&python, script).await {
            return Some(outcome);
        }
    }
    let (python, bootstrap) = runtime(hermes).await?;
    run(&python, &format!("{WITHOUT_STARTING}\n{bootstrap}\n{script}")).await
}

/// Up to 0.19, `hermes` is a Python script in its environment, or a shell wrapper that names that.
fn named_interpreters(hermes: &Path) -> Vec<PathBuf> {
    let script = hermes.canonicalize().unwrap_or_else(|_| hermes.to_owned());
    let mut head = Vec::new();
    let _ = std::fs::File::open(&script).and_then(|file| file.take(2048).read_to_end(&mut head));
    let head = String::from_utf8_lossy(&head);
    let named = head
        .split(|c: char| c.is_whitespace() || "\"'!".contains(c))
        .filter(|word| word.starts_with('/'))
        .map(PathBuf::from);
    let interpreter = |path: PathBuf| match path.file_name()?.to_str()? {
        name if name.starts_with("python") => Some(path),
        "hermes" => Some(path.with_file_name("python")),
        _ => None,
    };
    named.chain([script.clone()]).filter_map(interpreter).filter(|path| path.is_file()).collect()
}

/// A newer `hermes` prints its Python interpreter and the bootstrap code that finds its packages.
async fn runtime(hermes: &Path) -> Option<(PathBuf, String)> {
    let (stdout, _) = output(hermes, &["--print-runtime-command"]).await?;
    let command: Vec<String> = serde_json::from_str(stdout.lines().last()?).ok()?;
    let code = command.iter().skip_while(|word| *word != "-c").nth(1)?;
    Some((command.first()?.into(), code.clone()))
}
