use super::*;
use crate::tools::files::link::Slot;
use crate::tools::fixture::*;

const GIF: &[u8] = b"GIF89a\x01\0\x01\0\0\0\0;";

fn upload(bytes: &[u8], is_taken: bool) -> Outcome {
    let home = Home::seeded().changed("products", 1, json!({"picture_file_name": "old.gif"}));
    home.write_with::<FileUpload>(
        json!({"name": "eggs.gif", "content_base64": "AA=="}),
        |tool, household| {
            let records = Records::plain(&catalog::PRODUCTS);
            let (row, slot) =
                (home.find(household, &records, "Eggs")?, Slot::all(&records).remove(0));
            let (group, name) = (slot.group, tool.name.clone());
            Ok(Upload {
                group,
                name,
                bytes: bytes.into(),
                link: Some(Link { records, slot, row }),
                is_taken,
            })
        },
    )
}

#[test]
fn a_picture_is_uploaded_and_then_linked() {
    upload(GIF, false)
        .writes(&[
            "PUT /files/productpictures/ZWdncy5naWY=",
            "PUT /objects/products/1 picture_file_name=eggs.gif",
        ])
        .has(json!({"linked_to": {"name": "Eggs"}, "replaced_but_kept": "old.gif"}));
}

#[test]
fn what_is_no_picture_or_has_a_taken_name_is_refused() {
    upload(b"plain text", false).is_refused("INVALID_ARGUMENT", "takes PNG");
    upload(GIF, true).is_refused("CONFLICT", "has a file eggs.gif already");
}
