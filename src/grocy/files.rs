//! Files in Grocy's storage: their names, and what they contain.

use base64::prelude::{BASE64_STANDARD, Engine};
use imagesize::ImageType;

use super::{Loader, requests};
use crate::catalog::{FileGroup, routes};
use crate::problem::{Code, Result, invalid};
use crate::values::text;

pub use crate::client::LARGEST_FILE;

const LONGEST_NAME: usize = 200;
/// Put before a name, these shift its base64 by one, two and three bytes.
const SHIFTS: [&str; 3] = ["", "_", "__"];

pub fn check_name(name: &str) -> Result<&str> {
    let has_extension = name
        .rsplit_once('.')
        .is_some_and(|(stem, extension)| !stem.is_empty() && !extension.is_empty());
    if !has_extension
        || name.len() > LONGEST_NAME
        || name.contains(|c: char| c.is_control() || "/\\:;?*{}<>".contains(c))
    {
        return Err(invalid(format!(
            "name must be a file name such as manual.pdf: no path, none of / \\ : ; ? * {{ }} < >, and at most {LONGEST_NAME} bytes."
        )));
    }
    Ok(name)
}

/// A slash in the base64 of a name makes Grocy's own pages miss the file, so such a name is altered.
pub fn storable_name(name: &str) -> String {
    let is_reachable = |name: &String| !BASE64_STANDARD.encode(name).contains('/');
    let shifted = SHIFTS.iter().map(|shift| format!("{shift}{name}")).find(is_reachable);
    shifted.unwrap_or_else(|| {
        name.chars()
            .map(|c| if c.is_ascii() { c.to_string() } else { format!("{:x}", u32::from(c)) })
            .collect()
    })
}

pub async fn download(grocy: Loader<'_>, group: FileGroup, name: &str) -> Result<Vec<u8>> {
    grocy.client.file(requests::file(routes::GET_FILE, group, check_name(name)?)).await
}

pub async fn exists(grocy: Loader<'_>, group: FileGroup, name: &str) -> Result<bool> {
    match download(grocy, group, name).await {
        Err(problem) if problem.code == Code::NotFound => Ok(false),
        Err(problem) if problem.code != Code::ResponseTooLarge => Err(problem),
        _ => Ok(true),
    }
}

pub async fn require(grocy: Loader<'_>, group: FileGroup, name: &str) -> Result<()> {
    let missing = || {
        Code::NotFound.because(format!(
            "{group} has no file {}. Names are exact; file_upload adds one.",
            text::quoted(name)
        ))
    };
    exists(grocy, group, name).await?.then_some(()).ok_or_else(missing)
}

/// Judged by the content alone: neither the name nor Grocy's header can be trusted.
pub fn media_type(bytes: &[u8]) -> &'static str {
    let image = imagesize::image_type(bytes).ok().filter(|_| {
        imagesize::blob_size(bytes).is_ok_and(|size| size.width > 0 && size.height > 0)
    });
    match image {
        Some(ImageType::Png) => "image/png",
        Some(ImageType::Jpeg) => "image/jpeg",
        Some(ImageType::Gif) => "image/gif",
        Some(ImageType::Webp) => "image/webp",
        _ if bytes.starts_with(b"%PDF-") => "application/pdf",
        _ => "application/octet-stream",
    }
}

/// A file field holds the stored name and the name to show, each in base64.
pub fn field_value(name: &str) -> String {
    format!("{0}_{0}", BASE64_STANDARD.encode(name))
}

pub fn name_in_field(value: &str) -> Option<String> {
    String::from_utf8(BASE64_STANDARD.decode(value.split('_').next()?).ok()?).ok()
}
