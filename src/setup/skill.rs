//! The Hermes skill: the workflows that no tool's description has room for.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::hermes::own_path;
use crate::credentials::ProfileName;
use crate::problem::Result;

/// With this program's own path, since Hermes's terminal may not have it on its PATH.
pub fn text(profile: &ProfileName) -> Result<String> {
    let path = own_path()?;
    let program = shlex::try_quote(&path).unwrap_or(crate::PROGRAM.into());
    Ok(include_str!("SKILL.md")
        .replace("{version}", env!("CARGO_PKG_VERSION"))
        .replace("{program}", &program)
        .replace("{profile}", &profile.flag()))
}

/// By its version alone, since a household may add to it.
pub fn is_of_this_release(text: &str) -> bool {
    text.lines().any(|line| line.trim() == concat!("version: ", env!("CARGO_PKG_VERSION")))
}

pub fn path_beside(config: &Path) -> PathBuf {
    config.with_file_name("skills").join("grocy/SKILL.md")
}

pub fn install(path: &Path, text: &str) -> std::io::Result<()> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    std::fs::File::create_new(path)?.write_all(text.as_bytes())
}
