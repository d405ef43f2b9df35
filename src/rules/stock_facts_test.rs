use super::*;
use crate::model::Household;
use crate::tools::fixture::*;

impl StockFacts {
    pub fn of(shelf: Shelf) -> Self {
        Self { shelf: Some(shelf), ..Self::default() }
    }
}

#[test]
fn an_edit_whose_stock_was_not_loaded_stops_as_a_bug() {
    let (mut household, home): (Household, _) = (Home::seeded().household(), Home::seeded());
    let row = home.row(&catalog::ENTRIES, crate::values::Id::<()>::stored(1));
    let draft = crate::grocy::Draft::edit(Records::plain(&catalog::ENTRIES), row);
    let stopped = crate::rules::revise(&mut household, draft, &StockFacts::default()).err();
    assert_eq!(stopped.map(|it| it.code), Some(Code::Internal));
}
