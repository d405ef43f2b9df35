//! Calls as hosts send them, fitted to the real tools' schemas.

use serde_json::{Value, json};

use crate::tools::TOOLS;
use crate::tools::inheritance::with_lines_as_list;

/// A call is written as `tool {key: value}`.
fn fit(call: &str) -> super::Fitted {
    let (name, arguments) = call.split_once(' ').unwrap();
    TOOLS.iter().find(|tool| tool.name == name).unwrap().fit(json5::from_str(arguments).unwrap())
}

/// The text that the marker of a repeated call hashes.
fn canonical(call: &str) -> String {
    let fitted = fit(call);
    assert_eq!(fitted.problems, [], "{call}");
    with_lines_as_list(&fitted.arguments.unwrap()).to_string()
}

fn assert_same(tool: &str, pairs: &[(&str, &str)]) {
    for (given, plain) in pairs {
        let [given, plain] = [given, plain].map(|it| canonical(&format!("{tool} {it}")));
        assert_eq!(given, plain);
    }
}

fn first_line(call: &str) -> Value {
    serde_json::from_str::<Value>(&canonical(call)).unwrap()["items"][0].take()
}

#[test]
fn every_batch_tool_offers_a_lines_fields_at_the_top_level() {
    let schemas = TOOLS.iter().map(|tool| tool.schema()["properties"].take());
    let batches: Vec<Value> = schemas.filter(|it| it["items"].is_object()).collect();
    assert_eq!(batches.len(), 15);
    for top in batches {
        for (name, field) in top["items"]["items"]["properties"].as_object().unwrap() {
            assert_eq!(top[name]["type"], field["type"], "{name}");
        }
    }
}

#[test]
fn a_line_takes_what_it_leaves_out() {
    assert_same(
        "stock_consume",
        &[
            ("{product:'Milk',amount:1}", "{items:[{amount:1,product:'Milk'}]}"),
            (
                "{product:'Milk',amount:1,items:[{product:'Milk',amount:1}]}",
                "{product:'Milk',amount:1}",
            ),
            (
                "{all:true,spoiled:true,items:[{product:'A'},{product:'B',amount:1,spoiled:false}]}",
                "{items:[{product:'A',all:true,spoiled:true},{product:'B',amount:1}]}",
            ),
            (
                "{amount:2,items:[{product:'A',all:false},{product:'B',all:true}]}",
                "{items:[{product:'A',amount:2},{product:'B',all:true}]}",
            ),
            (
                "{unit:'can',each:'400 g',items:[{product:'A',amount:1,unit:'jar'}]}",
                "{product:'A',amount:1,unit:'jar'}",
            ),
        ],
    );
    assert_same(
        "stock_move",
        &[(
            "{group:'G',items:[{to_location:'X'},{product:'B'}]}",
            "{items:[{group:'G',to_location:'X'},{product:'B'}]}",
        )],
    );
    assert_ne!(
        canonical("stock_consume {spoiled:true,items:[{product:'A'}]}"),
        canonical("stock_consume {items:[{product:'A'}]}")
    );
}

#[test]
fn a_record_line_gets_the_shared_fields_beside_its_own() {
    let line = first_line("record_update {fields:{a:0},clear_fields:['c'],items:[{fields:{b:2}}]}");
    assert_eq!(line["shared_fields"], json!([{"name": "a", "value": "0"}]));
    assert_eq!(line["fields"], json!([{"name": "b", "value": "2"}]));
    assert_eq!(line["shared_clear_fields"], json!(["c"]));
}

#[test]
fn what_would_be_lost_or_multiplied_is_refused() {
    for (call, item, start) in [
        ("stock_consume {product:'A',items:[{product:'B'}]}", None, "product is given beside"),
        (
            "stock_add {product:'A',amount:2,items:[{product:'A'},{product:'B'}]}",
            None,
            "product is given beside",
        ),
        ("stock_add {product:'A',items:[{label:'B',amount:1}]}", None, "product is given beside"),
        ("shopping_add {text:'A',items:[{product:'B'}]}", None, "text is given beside"),
        ("stock_add {amount:'2 kg',items:[{product:'A',unit:'g'}]}", None, "Beside items, give"),
        (
            "stock_add {unit:'pack',unit_price:2,items:[{product:'A',amount:'500 g'}]}",
            None,
            "unit_price beside items",
        ),
        ("stock_count {amount:5,items:[{product:'A',amount:2}]}", None, "amount is given beside"),
        (
            "stock_consume {spoiled:true,items:[{product:'A',spoiled:false}]}",
            None,
            "spoiled is given beside",
        ),
        (
            "stock_add {total_price:9,items:[{product:'A',amount:1}]}",
            None,
            "total_price belongs to one",
        ),
        ("stock_open {product:'A',items:[{amount:1},{}]}", Some(2), "This item is empty"),
        ("stock_count {product:'',amount:0,items:[{product:'A'}]}", Some(1), "amount is required"),
        ("stock_count {product:'A'}", None, "amount is required"),
        ("record_create {fields:[{value:'A'}]}", None, "name is required"),
    ] {
        let problems = fit(call).problems;
        assert_eq!(problems.len(), 1, "{call}");
        assert!(
            problems[0].item == item && problems[0].message.to_string().starts_with(start),
            "{call}: {problems:?}"
        );
    }
}

#[test]
fn filler_is_absent() {
    assert_same(
        "stock_add",
        &[
            (
                "{product:'A',amount:1,unit:'',unit_price:0,shelf_life_days:0,new:false,items:[],dry_run:false}",
                "{product:'A',amount:1}",
            ),
            ("{product:'A',amount:1,unit_price:0,total_price:0}", "{product:'A',amount:1}"),
            (
                "{product:'A',amount:1,unit_price:0,total_price:4}",
                "{product:'A',amount:1,total_price:4}",
            ),
            (
                "{product:'',amount:0,total_price:0,items:[{product:'A',amount:1}]}",
                "{product:'A',amount:1}",
            ),
            (
                "{product:'A',amount:1,items:[{product:'',amount:0,new:false}]}",
                "{product:'A',amount:1}",
            ),
            (
                "{product:'A',amount:1,store:'None',location:'N/A',due:'null'}",
                "{product:'A',amount:1}",
            ),
        ],
    );
    assert_same("stock_consume", &[("{product:'A',amount:0,all:true}", "{product:'A',all:true}")]);
    assert_same(
        "record_list",
        &[("{entity:'tasks',where:[{field:'',op:'=',value:''}]}", "{entity:'tasks'}")],
    );
    assert_same(
        "meal_plan_add",
        &[("{copy_from:'a',copy_to:'b',new:false}", "{copy_from:'a',copy_to:'b'}")],
    );
    assert_same(
        "stock_count",
        &[(
            "{location:'A',rest:'gone',product:'',amount:0,gross:false}",
            "{location:'A',rest:'gone'}",
        )],
    );
    assert_same("recipe_list", &[("{cookable:false,limit:0,search:''}", "{}")]);
    assert_same(
        "recipe_cook",
        &[
            ("{recipe:'A',servings:0,leftovers:{}}", "{recipe:'A'}"),
            ("{recipe:'A',leftovers:{amount:0,location:''}}", "{recipe:'A'}"),
        ],
    );
    assert_same("shopping_remove", &[("{clear:'done',item:'',items:[]}", "{clear:'done'}")]);
}

#[test]
fn what_can_be_meant_stays() {
    for (call, name, value) in [
        ("stock_count {product:'A',amount:0,unit:''}", "amount", json!("0")),
        ("product_create {name:'A',min_stock:0,group:''}", "min_stock", json!("0")),
        ("stock_add {product:'A',amount:1,total_price:0,unit:null}", "total_price", json!("0")),
        ("stock_consume {product:'A',amount:0}", "amount", json!("0")),
        ("shopping_update {item:'A',done:false,note:null}", "done", json!(false)),
        ("shopping_update {item:'A',note:'none'}", "note", json!("none")),
        ("stock_consume {product:'null'}", "product", json!("null")),
    ] {
        assert_eq!(first_line(call)[name], value, "{call}");
    }
}

#[test]
fn wrapped_elements_are_unwrapped() {
    assert_same(
        "product_create",
        &[
            ("{items:[{item:{name:'A',barcodes:[{item:'1'}]}}]}", "{name:'A',barcodes:['1']}"),
            ("{items:{item:[{name:'A',barcodes:{item:['1']}}]}}", "{name:'A',barcodes:['1']}"),
            ("{items:{item:{name:'A'}}}", "{name:'A'}"),
        ],
    );
    assert_same(
        "shopping_remove",
        &[("{items:[{item:{item:'A'}},{item:'B'}]}", "{items:['A','B']}")],
    );
}

#[test]
fn only_free_text_may_be_long() {
    use crate::tools::fixture::{Home, StockAdd};
    let (home, long) = (Home::seeded(), "x".repeat(99_999));
    home.write::<StockAdd>(json!({"product": long, "amount": 1}))
        .is_refused("INVALID_ARGUMENT", "limit of 1000 ");
    home.update("products", "Eggs", json!({"location_id": long}))
        .is_refused("INVALID_ARGUMENT", "limit of 1000 ");
    home.write::<StockAdd>(json!({"product": "Milk", "amount": 1, "note": "<a@".repeat(33_333)}))
        .has(json!({"status": "preview"}));
}
