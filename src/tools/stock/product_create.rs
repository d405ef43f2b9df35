use crate::grocy::columns::*;
use crate::grocy::lay_over;
use crate::rules::amounts::{self, Given};
use crate::rules::new_things::{NewThings, Wanted, presets};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct ProductCreate {
    items: Batch<NewProductItem>,
    /// Create new places, groups, units and parents.
    #[serde(default)]
    create_missing: bool,
}

#[derive(Deserialize, JsonSchema)]
struct NewProductItem {
    #[schemars(transform = Rule::NeverShared)]
    name: String,
    /// What its stock is counted in: g, piece.
    stock_unit: Option<String>,
    /// Its usual place.
    location: Option<String>,
    /// What it is bought in: Pack.
    purchase_unit: Option<String>,
    #[schemars(transform = Rule::ZeroIsAbsent)]
    stock_units_per_purchase_unit: Option<Number>,
    group: Option<String>,
    /// The product that this is a kind of.
    parent: Option<String>,
    /// What should always be there.
    min_stock: Option<Number>,
    /// The unit of min_stock, needed for what is weighed or poured.
    min_stock_unit: Option<String>,
    /// Days that it keeps; -1 is never.
    #[schemars(transform = Rule::ZeroIsAbsent)]
    shelf_life_days: Option<i64>,
    #[serde(default)]
    #[schemars(transform = Rule::NeverShared)]
    barcodes: Vec<String>,
    /// It is a new product, not the similar one.
    #[serde(default)]
    new: bool,
}

#[derive(Serialize)]
pub struct Created {
    id: Id<Product>,
    name: String,
    stock_unit: Option<String>,
    purchase_unit: Option<String>,
    stock_units_per_purchase_unit: Option<Exact>,
    location: Option<String>,
    group: Option<String>,
    shelf_life_days: Option<i64>,
    filled_in: Vec<&'static str>,
    barcodes: Vec<String>,
}

/// The product itself, without its barcodes.
struct Saved {
    /// The pack size.
    factor: Option<Exact>,
    filled_in: Vec<&'static str>,
    ops: Vec<Op>,
}

impl WriteTool for ProductCreate {
    const NAME: &'static str = "product_create";
    const EFFECT: Effect = Effect::Adds { settled_by: "record_list" };
    const MAY_CREATE: bool = true;
    const DESCRIPTION: &'static str = "Create products with their settings; adds no stock. \
        {name:\"Quinoa\",names_seen:\"…\",stock_unit:\"g\",location:\"Pantry\",shelf_life_days:365,purchase_unit:\"Pack\",stock_units_per_purchase_unit:500}.";
    type Data = ();
    type Answer = Items<Undoable<Created>>;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, ())> {
        let mut tables = NewThings::tables(true);
        tables.push(&catalog::PRODUCTS);
        let uses_barcodes =
            self.items.each(|line| !line.barcodes.is_empty() || line.parent.is_some());
        tables.extend(uses_barcodes.contains(&true).then_some(&catalog::BARCODES));
        Ok((grocy.household(&tables).await?, ()))
    }

    fn plan(&self, household: &mut Household, (): ()) -> Result<Planned<Self::Answer>> {
        let (mut new, mut items) = (NewThings::new(self.create_missing), Vec::new());
        let mut plan = Plan::default();
        for (notes, line) in self.parents_first(&household.notes) {
            let made = line.create(household, &notes, &mut new);
            new.add_steps(&mut plan);
            if let Some((created, ops)) = made {
                let step = plan.step(notes.line(), &created.name, ops);
                items.push((notes.line(), (step, created)));
            }
        }
        items.sort_by_key(|(line, _)| *line);
        let items = items.into_iter().map(|(_, item)| item).collect();
        Ok(plan.answer(|report| Items { items: report.undoable(items) }))
    }
}

impl ProductCreate {
    /// A line goes ahead if an earlier one names it as its parent.
    fn parents_first(&self, notes: &Diagnostics) -> Vec<(Diagnostics, &NewProductItem)> {
        let mut lines: Vec<(Diagnostics, &NewProductItem)> = Vec::new();
        for (notes, line) in self.items.lines(notes) {
            let is_it = |parent: &String| {
                names::fold(parent) == names::fold(&line.name)
                    || names::same_words(parent, &line.name)
            };
            let child = lines.iter().position(|(_, it)| it.parent.iter().any(is_it));
            lines.insert(child.unwrap_or(lines.len()), (notes, line));
        }
        lines
    }
}

impl NewProductItem {
    fn create(
        &self,
        household: &mut Household,
        notes: &Diagnostics,
        new: &mut NewThings,
    ) -> Option<(Created, Vec<Op>)> {
        let mut draft = Draft::new(Records::plain(&catalog::PRODUCTS).with_user_fields(household));
        draft.set(NAME, notes.check(Plain::name("name", &self.name)).map(String::from));
        if notes.check(rules::common::unique_name(household, &draft)).is_some() {
            notes.check(self.require_new(household));
        }
        let codes =
            self.barcodes.iter().map(|code| Plain::name("barcodes", code).map(String::from));
        let barcodes = notes.check(codes.collect::<Result<Vec<String>>>());
        let saved = self.save(household, notes, new, &mut draft);
        let (product, mut of_barcodes): (Product, _) = (draft.typed(), Vec::new());
        // A refused product still takes its name and barcodes, so that one answer has every problem.
        if saved.is_none() {
            lay_over(household, &Op::Create(draft));
        }
        for code in barcodes.as_ref()? {
            let barcode = Draft::new(Records::plain(&catalog::BARCODES)).with(PRODUCT, product.id);
            of_barcodes.extend(rules::save(
                household,
                notes,
                &mut barcode.with(BARCODE, code.clone()),
            ));
        }
        let Saved { factor, filled_in, ops } = saved?;
        let created = Created {
            id: product.id,
            name: product.name.clone(),
            stock_unit: household.units.name_of(product.stock_unit),
            purchase_unit: household.units.name_of(factor.map(|_| product.purchase_unit)),
            stock_units_per_purchase_unit: factor,
            location: household
                .locations
                .name_of(product.location.filter(|_| !product.may_be_unplaced())),
            group: household.groups.name_of(product.group),
            shelf_life_days: self.shelf_life_days,
            filled_in,
            barcodes: barcodes?,
        };
        Some((created, ops.into_iter().chain(of_barcodes).collect()))
    }

    fn require_new(&self, household: &Household) -> Result<()> {
        if !self.new {
            rules::new_things::require_no_twin(household, &catalog::PRODUCTS, &self.name)?;
        }
        household.notes.check(household.require_names_seen());
        Ok(())
    }

    fn stated_pack_size(&self) -> Result<Option<Exact>> {
        let Some(typed) = &self.stock_units_per_purchase_unit else { return Ok(None) };
        let field = "stock_units_per_purchase_unit";
        quantity::refuse_thousands(field, typed.as_typed(), self.stock_unit.as_deref())?;
        typed.positive(field).map(Some)
    }

    /// The pack size must be known by now, since the minimum may be given in packs.
    fn set_minimum(&self, household: &Household, draft: &mut Draft, amount: Exact) -> Result<()> {
        let given = Given { unit: self.min_stock_unit.as_deref(), ..Given::bare(amount) };
        amounts::assign(household, draft, MIN_STOCK.0, given)
            .map_err(|it| it.advising(Code::UnitNeeded, "Or give min_stock_unit."))
    }

    fn save(
        &self,
        household: &mut Household,
        notes: &Diagnostics,
        new: &mut NewThings,
        draft: &mut Draft,
    ) -> Option<Saved> {
        let stated = notes.check(self.stated_pack_size());
        let minimum = notes.check(input::not_negative("min_stock", self.min_stock.as_ref()));
        let filled_in = self.fill(household, notes, new, draft)?;
        let pack = notes.check(rules::product::pack_size(household, &draft.typed(), stated?))?;
        let factor = pack.as_ref().map(|pack| pack.factor);
        let pack = pack.map(Op::SetConversion).inspect(|op| lay_over(household, op));
        draft.row.get(NAME)?;
        if let Some(amount) = minimum.flatten() {
            notes.check(self.set_minimum(household, draft, amount));
        }
        let ops = rules::save(household, notes, draft).into_iter().chain(pack).collect();
        Some(Saved { factor, filled_in, ops })
    }

    /// Says what the presets gave. Gives nothing if the product lacks what it cannot do without.
    fn fill(
        &self,
        household: &mut Household,
        notes: &Diagnostics,
        new: &mut NewThings,
        draft: &mut Draft,
    ) -> Option<Vec<&'static str>> {
        let stock_unit = new.unit(household, notes, self.stock_unit.as_deref().unwrap_or("piece"));
        let purchase_unit =
            self.purchase_unit.as_ref().map_or(stock_unit, |it| new.unit(household, notes, it));
        new.named(household, notes, &catalog::LOCATIONS, self.location.as_deref());
        new.named(household, notes, &catalog::GROUPS, self.group.as_deref());
        if let Some(product) = &self.parent {
            let (unit, location) = (self.stock_unit.as_deref(), self.location.as_deref());
            new.line(household, notes, Wanted { product, unit, location, ..Wanted::default() });
            draft.set(
                PARENT,
                notes.check(products::find_active(household, product)).map(|it| it.product.id),
            );
        }
        let location = notes.check(household.locations.find_optional(self.location.as_deref()));
        draft.set(
            GROUP,
            notes
                .check(household.groups.find_optional(self.group.as_deref()))
                .flatten()
                .map(|it| it.id),
        );
        let days = notes.check(presets::check_days(self.shelf_life_days)).flatten();
        draft.set(STOCK_UNIT, stock_unit?);
        draft.set(PURCHASE_UNIT, purchase_unit?);
        draft.set(LOCATION, location?.map(|it| it.id));
        notes.check(presets::complete(household, draft, days))
    }
}

#[cfg(test)]
#[path = "product_create_test.rs"]
mod tests;
