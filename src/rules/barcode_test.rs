use crate::tools::fixture::*;

#[test]
fn a_barcode_needs_no_pack_size() {
    Home::seeded()
        .create("product_barcodes", json!({"product_id": "Milk", "barcode": "2000000000992"}))
        .writes(&["POST /objects/product_barcodes product_id=11; barcode=2000000000992"])
        .has(json!({"record": {"amount": null}}));
}

#[test]
fn a_pack_size_never_changes_its_meaning() {
    let (home, code) = (Home::seeded(), "2000000000251");
    home.update("product_barcodes", code, json!({"amount": 1000})).is_refused("UNIT_NEEDED", "");
    home.clear("product_barcodes", code, &["qu_id"]).is_refused("INVALID_ARGUMENT", "Give amount");
    home.clear("product_barcodes", code, &["amount", "qu_id"])
        .writes(&["PUT /objects/product_barcodes/3 amount=null; qu_id=null"]);
    home.create("product_barcodes", json!({"product_id": "Flour", "barcode": "7", "amount": 1}))
        .is_refused("UNIT_NEEDED", "in Gram");
}

#[test]
fn another_form_of_a_stored_code_is_taken() {
    Home::seeded()
        .create("product_barcodes", json!({"product_id": "Milk", "barcode": "040000000017"}))
        .is_refused("CONFLICT", "belongs to Ben’s tea");
}

#[test]
fn a_pack_size_can_be_written_with_its_unit() {
    Home::seeded()
        .create(
            "product_barcodes",
            json!({"product_id": "Pasta", "barcode": "2000000000992", "amount": "2 packs"}),
        )
        .writes(&["POST /objects/product_barcodes amount=2; qu_id=3"]);
}
