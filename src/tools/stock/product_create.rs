use crate::tools::household::{Conversion, Label, Product, Unit};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct ProductCreate {
    items: Batch<Line>,
}

#[derive(Deserialize, JsonSchema)]
struct Line {
    name: String,
    stock_unit: String,
    location: Option<String>,
    purchase_unit: Option<String>,
    stock_units_per_purchase_unit: Option<Number>,
    group: Option<String>,
    min_stock: Option<Number>,
    shelf_life_days: Option<i64>,
    #[serde(default)]
    barcodes: Vec<String>,
}

struct NewProduct<'a> {
    line: usize,
    name: Plain,
    stock_unit: &'a Unit,
    purchase_unit: &'a Unit,
    factor: Option<Decimal>,
    location: &'a Label,
    fields: Value,
    barcodes: Vec<Plain>,
}

impl Tool for ProductCreate {
    const NAME: &'static str = "product_create";
    const EFFECT: Effect = Effect::Adds { settled_by: "record_list" };
    const PREVIEWS: bool = true;
    const DESCRIPTION: &'static str = "Create new products; this adds no stock. \
        Item: {name:\"Oats\",stock_unit:\"g\",location:\"Pantry\",purchase_unit:\"Pack\",stock_units_per_purchase_unit:500}. \
        min_stock is in stock units; shelf_life_days -1 is never.";

    async fn run(&self, call: &Call) -> Result<Value> {
        together!(products = call.products(), _units = call.units(), _locations = call.locations());
        let mut taken_names: Vec<(String, String)> = products
            .iter()
            .map(|product| {
                (names::fold(&product.name), format!("{} (#{})", product.name, product.id))
            })
            .collect();
        let mut new_products: Vec<NewProduct<'_>> = Vec::new();
        let mut new_codes = Vec::new();
        for (number, line) in self.items.lines() {
            call.at_line(number);
            let folded = names::fold(&line.name);
            if let Some((_, holder)) = taken_names.iter().find(|(name, _)| *name == folded) {
                call.refuse(Code::Conflict.because(format!(
                    "{} would match {holder}. Use that, or choose another name.",
                    text::quoted(&line.name)
                )));
            }
            taken_names.push((folded, format!("item {number}")));
            for code in &line.barcodes {
                call.check(check_barcode(call, code, &new_codes).await);
                new_codes.push(names::fold(code));
            }
            new_products.extend(line.resolve(call, number).await);
        }

        call.begin(new_products.iter().map(|new| Step::new(new.line, new.name.as_str())))?;
        if call.is_preview() {
            return Ok(
                json!({"items": new_products.iter().map(|new| new.shown(None)).collect::<Value>()}),
            );
        }
        let mut ids = Vec::new();
        for new in &new_products {
            ids.push(new.create(call).await?);
            call.step_done();
        }

        let (stored, conversions) = tokio::join!(
            call.grocy.among::<Product>(table("products"), "id", &ids),
            call.grocy.among::<Conversion>(table("quantity_unit_conversions"), "product_id", &ids),
        );
        if let (Some(stored), Some(conversions)) =
            (call.read_back(stored), call.read_back(conversions))
        {
            call.verify(
                new_products
                    .iter()
                    .zip(&ids)
                    .all(|(new, id)| new.is_stored(*id, &stored, &conversions)),
            );
        }
        Ok(
            json!({"items": new_products.iter().zip(ids).map(|(new, id)| new.shown(Some(id))).collect::<Value>()}),
        )
    }
}

async fn check_barcode(call: &Call, code: &str, in_this_call: &[String]) -> Result<()> {
    let folded = names::fold(code);
    let holder =
        match call.barcodes().await?.iter().find(|barcode| names::fold(&barcode.code) == folded) {
            Some(barcode) => call.products().await?.name_of(barcode.product),
            None => in_this_call.contains(&folded).then(|| "another item of this call".to_owned()),
        };
    holder.map_or(Ok(()), |holder| {
        Err(Code::Conflict
            .because(format!("Barcode {} belongs to {holder} already.", text::quoted(code))))
    })
}

impl Line {
    async fn resolve<'a>(&self, call: &'a Call, line: usize) -> Option<NewProduct<'a>> {
        let (units, locations) =
            (call.check(call.units().await)?, call.check(call.locations().await)?);
        let name = call.check(Plain::name("name", &self.name));
        let stock_unit = call.check(units.find_unit(&self.stock_unit));
        let purchase_unit = match &self.purchase_unit {
            Some(reference) => call.check(units.find_unit(reference)),
            None => stock_unit,
        };
        let location = call.check(match (&self.location, &locations[..]) {
            (Some(reference), _) => locations.find_active(reference),
            (None, [only]) => Ok(only),
            (None, all) => Err(invalid("location is required: where is it usually kept?")
                .with("candidates", all.iter().map(Named::brief).collect::<Value>())),
        });
        let group = call.check(call.optional(call.groups(), self.group.as_deref()).await);
        let min_stock = call.check(input::not_negative("min_stock", self.min_stock.as_ref()));
        if self.shelf_life_days.is_some_and(|days| !(-1..=100_000).contains(&days)) {
            call.refuse(invalid("shelf_life_days must be a number of days, or -1 for never."));
        }
        let barcodes =
            call.check(self.barcodes.iter().map(|code| Plain::name("barcodes", code)).collect());
        let stated = call.check(input::positive(
            "stock_units_per_purchase_unit",
            self.stock_units_per_purchase_unit.as_ref(),
        ));
        let (stock_unit, purchase_unit) = (stock_unit?, purchase_unit?);
        let factor = call.check(pack_size(call, purchase_unit.id, stock_unit.id, stated?).await)?;
        let (name, location) = (name?, location?);
        let fields = json!({
            "name": name.sent(),
            "location_id": location.id,
            "qu_id_stock": stock_unit.id,
            "qu_id_purchase": purchase_unit.id,
            "product_group_id": group?.map(|group| group.id),
            "min_stock_amount": min_stock?.map(number::sent),
            "default_best_before_days": self.shelf_life_days,
        });
        Some(NewProduct {
            line,
            name,
            stock_unit,
            purchase_unit,
            factor,
            location,
            fields,
            barcodes: barcodes?,
        })
    }
}

/// Stock units in one purchase unit of a new product; `None` if they are the same unit.
async fn pack_size(
    call: &Call,
    from: Id,
    to: Id,
    stated: Option<Decimal>,
) -> Result<Option<Decimal>> {
    let units = call.units().await?;
    let (pack, stock_unit) =
        (units.spell(Decimal::ONE, from), units.name_of(to).unwrap_or_default());
    let fixed = units.fixed_ratio(from, to).map(|ratio| ratio.apply(Decimal::ONE));
    let factor = match (stated, fixed) {
        (Some(stated), Some(fixed)) if stated != fixed => {
            return Err(invalid(format!(
                "{pack} is {fixed} {stock_unit}, not {stated}. Give another purchase_unit, such as a pack."
            )));
        }
        (Some(factor), _) | (_, Some(factor)) => Some(factor),
        (None, None) => call
            .conversions()
            .await?
            .path(units, None, from, to)
            .map(|path| path.ratio.apply(Decimal::ONE)),
    };
    match factor {
        _ if from == to => Ok(None),
        Some(factor)
            if !(Conversion { id: 0, product: None, from, to, factor }).cannot_be_true(units) =>
        {
            Ok(Some(factor))
        }
        _ => Err(Code::NoConversion.because(format!(
            "How many {stock_unit} are in {pack}? Give the real stock_units_per_purchase_unit."
        ))),
    }
}

/// Grocy may just have inserted a 1:1 placeholder, which has to be changed rather than added to.
pub async fn set_conversion(
    call: &Call,
    product: Id,
    (from, to): (Id, Id),
    factor: Decimal,
) -> Result<()> {
    const CONVERSIONS: &str = "quantity_unit_conversions";
    let query =
        table(CONVERSIONS).is("product_id", product).is("from_qu_id", from).is("to_qu_id", to);
    match call.grocy.first(query).await? {
        Some(row) if row.amount("factor") == factor => Ok(()),
        Some(row) => {
            call.update(CONVERSIONS, row.id(), json!({"factor": number::sent(factor)})).await
        }
        None => {
            let fields = json!({"product_id": product, "from_qu_id": from, "to_qu_id": to, "factor": number::sent(factor)});
            call.create(CONVERSIONS, fields).await.map(drop)
        }
    }
}

impl NewProduct<'_> {
    async fn create(&self, call: &Call) -> Result<Id> {
        let id = call.create("products", self.fields.clone()).await?;
        if let Some(factor) = self.factor {
            set_conversion(call, id, (self.purchase_unit.id, self.stock_unit.id), factor).await?;
        }
        for code in &self.barcodes {
            call.create("product_barcodes", json!({"product_id": id, "barcode": code.sent()}))
                .await?;
        }
        Ok(id)
    }

    fn is_stored(&self, id: Id, products: &[Product], conversions: &[Conversion]) -> bool {
        let is_pack_size = |row: &Conversion, factor| {
            row.product == Some(id)
                && row.from == self.purchase_unit.id
                && number::same(row.factor, factor)
        };
        products.iter().any(|product| {
            product.id == id
                && product.name == self.name.as_str()
                && product.stock_unit == self.stock_unit.id
        }) && self
            .factor
            .is_none_or(|factor| conversions.iter().any(|row| is_pack_size(row, factor)))
    }

    fn shown(&self, id: Option<Id>) -> Value {
        json!({
            "id": id,
            "name": self.name.as_str(),
            "stock_unit": self.stock_unit.name,
            "purchase_unit": self.factor.map(|_| &self.purchase_unit.name),
            "stock_units_per_purchase_unit": self.factor.map(figure),
            "location": self.location.name,
            "barcodes": self.barcodes.iter().map(Plain::as_str).collect::<Value>(),
        })
    }
}
