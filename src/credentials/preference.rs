//! The preference file: which provider holds a profile. It holds no secret.

use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;
use tempfile::NamedTempFile;

use super::{ProfileName, Selection};
use crate::private_files;
use crate::problem::{Code, Problem, Result};

const LARGEST: u64 = 8192;

pub struct Preference {
    path: PathBuf,
}

/// Written but not yet in place, so that a full disk shows before the wallet is touched.
pub struct Staged {
    file: NamedTempFile,
    preference: Preference,
}

impl Preference {
    pub fn of(name: &ProfileName) -> Result<Self> {
        let folders = Xdg::new().map_err(|_| {
            Code::ProfileInvalid.because("There is no home folder.").with_advice("Set HOME.")
        })?;
        Ok(Self { path: folders.config_dir().join(crate::PROGRAM).join(format!("{name}.json")) })
    }

    pub fn read(&self) -> Result<Option<Selection>> {
        let file = match private_files::open_owned(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(_) => return Err(self.refused("is a link, or not your own file")),
            Ok(file) => file,
        };
        if !file.metadata().is_ok_and(|metadata| private_files::is_private(&metadata)) {
            return Err(self.refused("is open to other users (its mode must be 0600)"));
        }
        serde_json::from_reader(file.take(LARGEST))
            .map(Some)
            .map_err(|_| self.refused("is corrupt"))
    }

    pub(super) fn stage(self, selection: &Selection) -> Result<Staged> {
        let folder = self.path.parent().unwrap_or(Path::new("."));
        let written = (|| {
            private_files::create_folder(folder)?;
            let mut file = NamedTempFile::new_in(folder)?;
            serde_json::to_writer(&mut file, selection)?;
            writeln!(file)?;
            file.as_file().sync_all()?;
            Ok::<_, std::io::Error>(file)
        })();
        Ok(Staged { file: written.map_err(|error| self.unwritable(&error))?, preference: self })
    }

    /// Whether there was a file to remove.
    pub fn remove(&self) -> Result<bool> {
        match std::fs::remove_file(&self.path) {
            Ok(()) => Ok(true),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            Err(error) => Err(self.unwritable(&error)),
        }
    }

    fn refused(&self, cause: &str) -> Problem {
        Code::ProfileInvalid
            .because(format!("The preference file {} {cause}.", self.path.display()))
            .with_advice("Pass --provider to go without it; setup with --provider writes it anew.")
    }

    fn unwritable(&self, error: &std::io::Error) -> Problem {
        Code::ProfileInvalid.because(format!(
            "The preference file {} cannot be changed: {error}.",
            self.path.display()
        ))
    }
}

impl Staged {
    pub fn commit(self) -> Result<()> {
        self.file
            .persist(&self.preference.path)
            .map(drop)
            .map_err(|failed| self.preference.unwritable(&failed.error))
    }
}

#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;
    use crate::credentials::Provider;

    fn file_with(folder: &Path, text: &str, mode: u32) -> Preference {
        let path = folder.join("default.json");
        std::fs::write(&path, text).unwrap();
        std::fs::set_permissions(&path, std::fs::Permissions::from_mode(mode)).unwrap();
        Preference { path }
    }

    /// A released sample: it must open whole in every later version.
    #[test]
    fn the_format_1_sample_opens_whole_and_is_written_the_same() {
        let sample = include_str!("samples/preference-v1.json");
        let folder = tempfile::tempdir().unwrap();
        let selection = file_with(folder.path(), sample, 0o600).read().unwrap().unwrap();
        assert_eq!(
            selection,
            Selection { provider: Provider::Generic, identity: Some("/usr/bin/keepassxc".into()) }
        );

        let path = folder.path().join("new/other.json");
        Preference { path: path.clone() }.stage(&selection).unwrap().commit().unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), sample);
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn a_file_that_others_could_have_written_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let good = r#"{"provider":"gnome"}"#;
        let cause = |preference: Preference| preference.read().unwrap_err().message.to_string();
        assert!(cause(file_with(folder.path(), good, 0o644)).contains("open to other users"));
        assert!(cause(file_with(folder.path(), "{", 0o600)).contains("corrupt"));

        let link = folder.path().join("link.json");
        symlink(file_with(folder.path(), good, 0o600).path, &link).unwrap();
        assert!(cause(Preference { path: link }).contains("is a link"));
    }
}
