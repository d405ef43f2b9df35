//! Puts the fields that a call gives, or clears, into a draft.

use jiff::civil::Time;

use crate::catalog::FileGroup;
use crate::catalog::{Access, Field, Kind, Write};
use crate::grocy::Cell;
use crate::grocy::files;
use crate::model::own_fields;
use crate::model::prices::PriceUnit;
use crate::model::quantity::{TypedAmount, TypedPrice};
use crate::rules::amounts::{self, Given};
use crate::rules::fields::{self, AnyField};
use crate::rules::new_things::{NewThings, Wanted};
use crate::tools::prelude::*;
use crate::values::number;

#[derive(Clone, Deserialize, JsonSchema)]
struct Assignment {
    name: String,
    /// Id fields take names, and amounts a unit ("2 kg").
    #[schemars(transform = Rule::Verbatim, transform = Rule::AnyShape)]
    value: Option<String>,
}

#[derive(Clone, Deserialize, JsonSchema)]
pub struct Fields {
    /// record_fields lists them. Beside items, they hold for each line that does not give them.
    #[serde(default)]
    #[schemars(transform = Rule::Pairs, transform = Rule::SharedApart)]
    fields: Batch<Assignment>,
    /// The top level's. Which of them a line replaces shows only once its entity is known.
    #[serde(default, rename = "shared_fields")]
    #[schemars(skip)]
    shared: Batch<Assignment>,
}

impl Fields {
    pub fn has(&self, name: &str) -> bool {
        [&self.fields, &self.shared]
            .iter()
            .any(|it| it.each(|it| text::keyword(&it.name) == name).contains(&true))
    }

    /// Whether both the line and the top level give that field, with different values.
    pub fn overrides(&self, name: &str) -> bool {
        let [own, shared] = [&self.fields, &self.shared].map(|fields| {
            let mut named = fields.each(|it| it).into_iter();
            named.find(|it| text::keyword(&it.name) == name).and_then(|it| it.value.as_deref())
        });
        own.zip(shared).is_some_and(|(own, shared)| own != shared)
    }

    /// Whether the line itself gives that field a value.
    pub fn sets(&self, draft: &Draft, typed: &str) -> bool {
        self.fields
            .each(|it| it.value.is_some() && is_same_field(draft, &it.name, typed))
            .contains(&true)
    }

    /// The fields that it sets, each with its value as typed.
    pub fn given<'a>(
        &'a self,
        draft: &'a Draft,
        cleared: &[String],
    ) -> Vec<(AnyField<'a>, &'a str)> {
        let field = |it: &'a Assignment| {
            Some((writable(&draft.records, draft, &it.name).ok()?, it.value.as_deref()?))
        };
        self.in_force(draft, cleared).into_iter().filter_map(field).collect()
    }

    /// Adds those of this program's own user fields that the line sets and Grocy lacks.
    pub fn provide_own(
        &self,
        household: &mut Household,
        records: Records,
        new: &mut NewThings,
    ) -> Records {
        let owner = records.owner();
        for field in own_fields::ALL.into_iter().filter(|it| it.owner == owner && self.has(it.name))
        {
            new.own_field(household, field);
        }
        records.with_user_fields(household)
    }

    /// Makes the records that these fields name and Grocy lacks, or refuses them.
    pub fn provide(
        &self,
        household: &mut Household,
        draft: &Draft,
        cleared: &[String],
        new: &mut NewThings,
    ) {
        let own = self.given(draft, cleared).into_iter().filter_map(|(field, typed)| match field {
            AnyField::Own(field) => Some((field, typed)),
            AnyField::User(_) => None,
        });
        let (own, notes): (Vec<_>, _) = (own.collect(), household.notes.clone());
        let value_of = |name: &str| own.iter().find(|(field, _)| field.name == name).map(|it| it.1);
        // A new product is stocked in the unit of the amount beside it, and a new parent like its child.
        let of_amount = own.iter().find_map(|(field, typed)| match field.kind {
            Kind::Amount(column) => TypedAmount::split(typed).unit.or(column.and_then(value_of)),
            _ => None,
        });
        let stored = draft.row.get(columns::STOCK_UNIT).map(Id::reference);
        let unit = value_of(columns::STOCK_UNIT.0).or(stored.as_deref()).or(of_amount);
        for (field, typed) in &own {
            let Kind::Reference(target, _) = field.kind else { continue };
            match catalog::entity(target) {
                Some(entity) if *entity == catalog::PRODUCTS => {
                    let location = value_of(columns::LOCATION.0);
                    new.line(
                        household,
                        &notes,
                        Wanted { product: typed, unit, location, ..Wanted::default() },
                    );
                }
                Some(entity) => new.named(household, &notes, entity, Some(typed)),
                None => {}
            }
        }
    }

    /// The line's own, and those of the top level that it neither sets nor clears.
    fn in_force(&self, draft: &Draft, cleared: &[String]) -> Vec<&Assignment> {
        let (mut own, mut shared) = (self.fields.each(|it| it), self.shared.each(|it| it));
        shared.retain(|it| {
            !self.sets(draft, &it.name)
                && !cleared.iter().any(|name| is_same_field(draft, name, &it.name))
        });
        own.retain(|it| !shared.iter().any(|other| is_same_field(draft, &it.name, &other.name)));
        let refers_to_nothing = |it: &Assignment| {
            let field = named(&draft.records, draft, &it.name);
            matches!(field, Ok(AnyField::Own(Field { kind: Kind::Reference(..), .. })))
                && it.value.as_deref().is_some_and(text::is_word_for_nothing)
        };
        own.into_iter().chain(shared).filter(|it| !refers_to_nothing(it)).collect()
    }
}

fn is_same_field(draft: &Draft, one: &str, other: &str) -> bool {
    let [one, other] =
        [one, other].map(|it| named(&draft.records, draft, it).ok().map(AnyField::name));
    one.is_some() && one == other
}

fn named<'a>(records: &'a Records, draft: &Draft, typed: &str) -> Result<AnyField<'a>> {
    fields::named_for(records, typed, if draft.is_new() { Access::Create } else { Access::Update })
}

/// Diagnostics every problem. `cleared` are the fields that the line itself clears.
pub fn assign(household: &Household, draft: &mut Draft, given: &Fields, cleared: &[String]) {
    let (notes, records) = (&household.notes, draft.records.clone());
    let (mut seen, mut amounts) = (Vec::new(), Vec::new());
    let mut product = None;
    for Assignment { name, value } in given.in_force(draft, cleared) {
        let Some(field) = notes.check(writable(&records, draft, name)) else { continue };
        if seen.contains(&field.name()) {
            notes.refuse(invalid(format!("{} is given twice. Give it once.", field.name())));
        }
        seen.push(field.name());
        // An empty value is an absent one; only clear_fields removes what is stored.
        let Some(typed) = value.as_deref() else { continue };
        product = product.or((field.name() == columns::PRODUCT.0).then_some(typed));
        notes.check(match field {
            AnyField::Own(own @ Field { kind: Kind::Amount(_) | Kind::Size(_), .. }) => {
                amounts.push((own, typed));
                Ok(())
            }
            AnyField::Own(Field { kind: Kind::Price, .. }) => {
                set_price(household, draft, name, typed)
            }
            AnyField::Own(own @ Field { kind: Kind::Date | Kind::Moment, .. }) => {
                set_date(household, draft, own, typed)
            }
            AnyField::Own(own) => {
                fields::parse(household, own, typed).map(|value| draft.set_raw(own.name, value))
            }
            AnyField::User(user) => fields::parse_user_value(household, user, typed)
                .map(|value| draft.set_user_value(&user.name, Some(value))),
        });
    }
    // An amount's meaning depends on the product and unit beside it.
    if notes.checked().is_ok() {
        for (field, typed) in amounts {
            notes.check(set_amount(household, draft, field, typed, product));
        }
    }
}

/// "+1w" and "thursday" count from today, so they may bring forward what somebody means to put off.
fn set_date(household: &Household, draft: &mut Draft, field: &Field, typed: &str) -> Result<()> {
    let shown =
        if field.name == columns::RESCHEDULED.0 { columns::NEXT_DATE.0 } else { field.name };
    let day = |draft: &Draft, name| draft.row.text(name)?.get(..10)?.parse::<Date>().ok();
    let old = day(draft, shown).filter(|_| !draft.is_new() && field.name != columns::PURCHASED.0);
    draft.set_raw(field.name, fields::parse(household, field, typed)?);
    let time =
        household.clock.day_and_time(field.name, typed, Looking::Ahead).ok().and_then(|it| it.1);
    if field.kind == Kind::Date && time.is_some_and(|it| it != Time::midnight()) {
        household.notes.warn(format!("Grocy keeps no time of day for {}.", field.name));
    }
    let is_in_doubt = |old: Date, new: Date| match dates::weekday(typed) {
        Some(_) => new < household.clock.start_of_week(old, Looking::Ahead),
        None => new <= old && typed.trim().starts_with('+'),
    };
    match old.zip(day(draft, field.name)) {
        Some((old, new)) if is_in_doubt(old, new) => Err(Code::DateNeeded.because(format!(
            "{} is {new}, counted from today, and the date is {old} already. Send the day as YYYY-MM-DD.",
            text::quoted(typed)
        ))),
        _ => Ok(()),
    }
}

/// `name` is the field as the call names it. Results show `price` and `unit_price` per different units.
fn set_price(household: &Household, draft: &mut Draft, name: &str, typed: &str) -> Result<()> {
    let product = amounts::product_of(household, draft);
    let product = product.ok_or_else(|| invalid("A price needs a product that exists."))?;
    let usual = || match text::keyword(name) == columns::PRICE.0 {
        true => {
            Ok(PriceUnit::of_noted(household, &product, draft.row.get(columns::NOTE).as_deref())
                .size)
        }
        false => quantity::size_of_unit_price(household, &product),
    };
    let price = TypedPrice::read(household, columns::PRICE.0, typed)?;
    draft.set(columns::PRICE, price.per_stock_unit(household, &(&product).into(), usual)?);
    Ok(())
}

/// Takes "2 kg", or "2" beside a unit field in the same call, or "2" alone where that is clear.
fn set_amount(
    household: &Household,
    draft: &mut Draft,
    field: &Field,
    typed: &str,
    product: Option<&str>,
) -> Result<()> {
    let TypedAmount { figure, unit } = TypedAmount::split(typed);
    let column = match field.kind {
        Kind::Size(column) | Kind::Amount(Some(column)) => Some(column),
        _ => None,
    };
    let beside = column.filter(|it| draft.changes(it)).and_then(|it| draft.row.cell(it));
    let beside = household.units.by_id(beside);
    if let Some((unit, beside)) = unit.zip(beside)
        && household.units.look_up_unit(unit)?.is_none_or(|it| it.id != beside.id)
    {
        return Err(quantity::two_units(field.name, typed, &beside.name));
    }
    quantity::refuse_thousands(field.name, figure, unit.or(beside.map(Named::name)))?;
    let amount = number::not_negative(field.name, figure)?;
    let Kind::Size(column) = field.kind else {
        let picked = product.map(|it| products::find(household, it)).transpose()?;
        let given = Given { unit, picked, ..Given::bare(amount) };
        return amounts::assign(household, draft, field.name, given);
    };
    draft.set_raw(field.name, fields::parse(household, field, figure)?);
    match (unit, amounts::product_of(household, draft)) {
        (Some(unit), _) => draft.set_raw(column, household.units.find_unit(unit)?.id.write()),
        (None, Some(product)) if beside.is_none() => {
            quantity::measure(household, &(&product).into(), amount, None, Purpose::Other)?;
        }
        _ => {}
    }
    Ok(())
}

pub fn clear(draft: &mut Draft, typed: &str) -> Result<()> {
    let records = draft.records.clone();
    let field = writable(&records, draft, typed)?;
    let name = field.name();
    if draft.changes(name) || draft.user_values().contains_key(name) {
        return Err(invalid(format!("{name} is both set and cleared. Choose one.")));
    }
    match field {
        AnyField::Own(own) if !own.is_required => draft.set_raw(name, own.default.into()),
        AnyField::User(user) if !user.is_required => draft.set_user_value(name, None),
        _ => return Err(invalid(format!("{name} is required, so it cannot be cleared."))),
    }
    Ok(())
}

fn writable<'a>(records: &'a Records, draft: &Draft, typed: &str) -> Result<AnyField<'a>> {
    let field = named(records, draft, typed)?;
    let takes_turns = draft
        .before
        .as_ref()
        .and_then(|row| row.text(columns::PEOPLE.0))
        .is_some_and(|it| it.contains(','));
    if takes_turns && field.name() == columns::PEOPLE.0 && text::keyword(typed) != field.name() {
        return Err(invalid(format!(
            "People take turns at that chore. Set {} for the next turn only, or {} for good.",
            columns::HANDED_TO.0,
            columns::PEOPLE.0
        )));
    }
    let AnyField::Own(Field { name, write, note, .. }) = field else { return Ok(field) };
    let cause = match write {
        Write::Never => "is read-only",
        Write::OnCreate if !draft.is_new() => "cannot be changed once the record exists",
        _ => return Ok(field),
    };
    let note = if note.is_empty() { String::new() } else { format!(" ({note})") };
    Err(invalid(format!("{name} {cause}{note}.")))
}

/// Whether Grocy has each file that a line names.
#[derive(Default)]
pub struct FileChecks(Vec<((FileGroup, String), Result<()>)>);

impl FileChecks {
    pub async fn load(grocy: Loader<'_>, given: &[(AnyField<'_>, &str)]) -> Self {
        let mut checks = Vec::new();
        for (field, typed) in given {
            if let Some(group) = field.file_group() {
                checks.push((
                    (group, typed.trim().to_owned()),
                    files::require(grocy, group, typed.trim()).await,
                ));
            }
        }
        Self(checks)
    }
}

/// Ends the checks of what the call gave: it must name only files that exist and records that are active.
pub fn finish(household: &Household, draft: &Draft, FileChecks(checks): &FileChecks) -> Result<()> {
    let notes = &household.notes;
    for file in rules::common::named_files(draft) {
        let too_early = || {
            Err(Code::Conflict
                .because("An earlier item creates that file field. Set it in a second call."))
        };
        notes.check(
            checks
                .iter()
                .find(|(it, _)| *it == file)
                .map_or_else(too_early, |(_, check)| check.clone()),
        );
    }
    notes.checked()?;
    notes.check(rules::common::require_active(household, draft));
    Ok(())
}
