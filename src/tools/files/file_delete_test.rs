use super::*;
use crate::tools::fixture::*;

#[test]
fn a_file_is_unlinked_before_it_is_deleted() {
    let home = Home::seeded().changed("products", 1, json!({"picture_file_name": "eggs.png"}));
    home.write_with::<FileDelete>(
        json!({"group": "productpictures", "name": "eggs.png"}),
        |tool, household| {
            let records = tool.holders(household).remove(0);
            let (row, slot) =
                (home.find(household, &records, "Eggs")?, Slot::all(&records).remove(0));
            Ok(vec![Link { records, slot, row }])
        },
    )
    .writes(&[
        "PUT /objects/products/1 picture_file_name=null",
        "DELETE /files/productpictures/ZWdncy5wbmc=",
    ])
    .has(json!({"unlinked": [{"entity": "products", "name": "Eggs"}]}));
}
