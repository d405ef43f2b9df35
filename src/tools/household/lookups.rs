//! Reads that many tools need. Each is made on first use and kept for that one call.

use tokio::sync::OnceCell;

use super::{Barcode, Conversions, Label, Product, Table, Unit, system};
use crate::catalog::routes::{self, table};
use crate::client::Row;
use crate::problem::{Code, Result};
use crate::tools::Call;
use crate::values::dates::Clock;
use crate::values::names::Named;

/// A failure is kept too, so that a batch does not wait for it once per line.
type Kept<T> = OnceCell<Result<T>>;

#[derive(Default)]
pub struct Lookups {
    clock: Kept<Clock>,
    products: Kept<Table<Product>>,
    barcodes: Kept<Vec<Barcode>>,
    units: Kept<Table<Unit>>,
    conversions: Kept<Conversions>,
    locations: Kept<Table<Label>>,
    stores: Kept<Table<Label>>,
    groups: Kept<Table<Label>>,
    lists: Kept<Table<Label>>,
    sections: Kept<Table<Label>>,
    people: Kept<Table<Label>>,
}

async fn once<T>(kept: &Kept<T>, read: impl Future<Output = Result<T>>) -> Result<&T> {
    kept.get_or_init(|| Box::pin(read)).await.as_ref().map_err(Clone::clone)
}

impl Call {
    async fn named<'a, T: Named + From<Row>>(
        &self,
        kept: &'a Kept<Table<T>>,
        kind: &'static str,
        name: &'static str,
    ) -> Result<&'a Table<T>> {
        once(kept, async { Ok(Table::new(kind, self.grocy.all(table(name)).await?)) }).await
    }

    pub async fn clock(&self) -> Result<&Clock> {
        once(&self.lookups.clock, async { Ok(system::time(&self.grocy).await?.clock) }).await
    }

    pub async fn products(&self) -> Result<&Table<Product>> {
        self.named(&self.lookups.products, "product", "products").await
    }

    pub async fn barcodes(&self) -> Result<&Vec<Barcode>> {
        once(&self.lookups.barcodes, self.grocy.all(table("product_barcodes"))).await
    }

    pub async fn units(&self) -> Result<&Table<Unit>> {
        self.named(&self.lookups.units, "unit", "quantity_units").await
    }

    pub async fn conversions(&self) -> Result<&Conversions> {
        let read = async {
            Ok(Conversions::new(self.grocy.all(table("quantity_unit_conversions")).await?))
        };
        once(&self.lookups.conversions, read).await
    }

    pub async fn locations(&self) -> Result<&Table<Label>> {
        self.named(&self.lookups.locations, "location", "locations").await
    }

    pub async fn stores(&self) -> Result<&Table<Label>> {
        self.named(&self.lookups.stores, "store", "shopping_locations").await
    }

    pub async fn groups(&self) -> Result<&Table<Label>> {
        self.named(&self.lookups.groups, "product group", "product_groups").await
    }

    pub async fn lists(&self) -> Result<&Table<Label>> {
        self.named(&self.lookups.lists, "shopping list", "shopping_lists").await
    }

    /// Without Grocy's own nameless section -1.
    pub async fn sections(&self) -> Result<&Table<Label>> {
        let query = table("meal_plan_sections").filter("id", ">", 0);
        once(&self.lookups.sections, async {
            Ok(Table::new("meal section", self.grocy.all(query).await?))
        })
        .await
    }

    /// Only the id and the display name leave this function.
    pub async fn people(&self) -> Result<&Table<Label>> {
        let read = async {
            let rows = match self.grocy.rows(routes::USERS.request()).await {
                Err(problem) if problem.code == Code::Forbidden => {
                    self.warn("Only the key's own user is known. Grant it USERS_READ in Grocy to name other people.");
                    self.grocy.rows(routes::OWN_USER.request()).await?
                }
                rows => rows?,
            };
            Ok(Table::new("person", rows.into_iter().map(Label::from).collect()))
        };
        once(&self.lookups.people, read).await
    }

    /// Reads the table only if there is something to find in it.
    pub async fn optional<'a>(
        &self,
        table: impl Future<Output = Result<&'a Table<Label>>>,
        reference: Option<&str>,
    ) -> Result<Option<&'a Label>> {
        match reference {
            Some(reference) => table.await?.find_active(reference).map(Some),
            None => Ok(None),
        }
    }
}
