//! Every route that the program may request. Nothing else builds a path.

use crate::client::Method::{Delete, Get, Post, Put};
use crate::client::{Method, Query, Route};

const fn route(method: Method, template: &'static str) -> Route {
    Route { method, template, commits_in_steps: false }
}

const fn stepwise(method: Method, template: &'static str) -> Route {
    Route { method, template, commits_in_steps: true }
}

pub const SYSTEM_INFO: Route = route(Get, "/system/info");
pub const SYSTEM_TIME: Route = route(Get, "/system/time");
pub const SYSTEM_CONFIG: Route = route(Get, "/system/config");
pub const USERS: Route = route(Get, "/users");
pub const OWN_USER: Route = route(Get, "/user");
pub const OWN_SETTINGS: Route = route(Get, "/user/settings");

pub const LIST_OBJECTS: Route = route(Get, "/objects/{entity}");
pub const GET_OBJECT: Route = route(Get, "/objects/{entity}/{objectId}");
pub const CREATE_OBJECT: Route = route(Post, "/objects/{entity}");
pub const UPDATE_OBJECT: Route = route(Put, "/objects/{entity}/{objectId}");
pub const DELETE_OBJECT: Route = route(Delete, "/objects/{entity}/{objectId}");
pub const GET_USER_FIELDS: Route = route(Get, "/userfields/{entity}/{objectId}");
pub const SET_USER_FIELDS: Route = stepwise(Put, "/userfields/{entity}/{objectId}");

pub const GET_FILE: Route = route(Get, "/files/{group}/{fileName}");
pub const UPLOAD_FILE: Route = route(Put, "/files/{group}/{fileName}");
pub const DELETE_FILE: Route = route(Delete, "/files/{group}/{fileName}");

pub const PRICE_HISTORY: Route = route(Get, "/stock/products/{productId}/price-history");
pub const ADD_STOCK: Route = route(Post, "/stock/products/{productId}/add");
pub const CONSUME_STOCK: Route = route(Post, "/stock/products/{productId}/consume");
pub const TRANSFER_STOCK: Route = route(Post, "/stock/products/{productId}/transfer");
pub const COUNT_STOCK: Route = route(Post, "/stock/products/{productId}/inventory");
pub const OPEN_STOCK: Route = stepwise(Post, "/stock/products/{productId}/open");
pub const EDIT_ENTRY: Route = route(Put, "/stock/entry/{entryId}");
pub const UNDO_BOOKING: Route = stepwise(Post, "/stock/bookings/{bookingId}/undo");
pub const MERGE_PRODUCTS: Route =
    route(Post, "/stock/products/{productIdToKeep}/merge/{productIdToRemove}");

pub const CLEAR_LIST: Route = route(Post, "/stock/shoppinglist/clear");

pub const OPEN_TASKS: Route = route(Get, "/tasks");
pub const CHORE_DATES: Route = route(Get, "/chores");
pub const DO_CHORE: Route = stepwise(Post, "/chores/{choreId}/execute");
pub const UNDO_CHORE: Route = route(Post, "/chores/executions/{executionId}/undo");
pub const ASSIGN_CHORE: Route = route(Post, "/chores/executions/calculate-next-assignments");
pub const MERGE_CHORES: Route = route(Post, "/chores/{choreIdToKeep}/merge/{choreIdToRemove}");
pub const BATTERY_DATES: Route = route(Get, "/batteries");
pub const CHARGE_BATTERY: Route = route(Post, "/batteries/{batteryId}/charge");
pub const UNDO_CHARGE: Route = route(Post, "/batteries/charge-cycles/{chargeCycleId}/undo");
pub const COMPLETE_TASK: Route = route(Post, "/tasks/{taskId}/complete");
pub const UNDO_TASK: Route = route(Post, "/tasks/{taskId}/undo");

/// The rows of one of Grocy's tables. The name is a literal of this program, never input.
pub fn table(name: &'static str) -> Query {
    Query::new(LIST_OBJECTS.at(name))
}

pub fn stock_journal() -> Query {
    table("stock_log")
}
