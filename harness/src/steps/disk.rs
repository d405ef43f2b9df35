//! Files in the scratch home.

use anyhow::{Result, ensure};
use cucumber::{given, then};

use super::{Story, samples};

/// A PDF, with noise after its end to make up the size.
#[given(regex = r#"^"(.+)" is a PDF(?: of (\d+) MB)?$"#)]
fn is_pdf(story: &mut Story, name: String, megabytes: String) -> Result<()> {
    let (stage, mut bytes) = (story.stage(), samples::pdf());
    let mut noise = fastrand::Rng::with_seed(1);
    bytes.resize_with(bytes.len().max(megabytes.parse().unwrap_or(0) * 1_000_000), || noise.u8(..));
    stage.desktop.write(&stage.desktop.home().join(name), bytes)
}

#[given(regex = r#"^"(.+)" says "(.*)"$"#)]
fn says(story: &mut Story, name: String, text: String) -> Result<()> {
    let stage = story.stage();
    stage.desktop.write(&stage.desktop.home().join(name), text)
}

#[then(regex = r#"^"(.+)" (?:still )?(says just|mentions) "(.*)"$"#)]
async fn holds(story: &mut Story, name: String, how: String, text: String) -> Result<()> {
    let found = std::fs::read_to_string(story.stage().desktop.home().join(name))?;
    let text = story.fill(&text).await?;
    ensure!(if how == "mentions" { found.contains(&text) } else { found == text }, "{found}");
    Ok(())
}

#[then(regex = r#"^"(.+)" is "(.+)", byte for byte$"#)]
fn is_copy(story: &mut Story, copy: String, original: String) -> Result<()> {
    let [copy, original] =
        [copy, original].map(|it| std::fs::read(story.stage().desktop.home().join(it)));
    ensure!(copy? == original?, "they differ");
    Ok(())
}

#[then(regex = r#"^"(.+)" does not exist$"#)]
fn is_absent(story: &mut Story, name: String) -> Result<()> {
    ensure!(!story.stage().desktop.home().join(name).exists(), "there is");
    Ok(())
}
