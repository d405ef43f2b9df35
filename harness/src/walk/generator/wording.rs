//! Says a name or an amount as a person might.

use serde_json::{Value, json};

use super::Scene;
use crate::walk::catalog::Product;
use crate::walk::meant::stock_units_in;
use crate::walk::measures::{Kind, MEASURES, measure_of};
use crate::walk::names::{each_name, loose_names_of};

impl Scene<'_> {
    pub(super) fn loosen_names(&mut self, arguments: &mut Value) {
        let may_create = arguments["create_missing"] == true;
        each_name(arguments, &mut |name| {
            // A call that may create takes only the very name.
            let mut choices = loose_names_of(name).to_vec();
            choices.retain(|it| !may_create || it.eq_ignore_ascii_case(name));
            if !choices.is_empty() && self.chance(70) {
                *name = self.one_of(&choices).into();
            }
        });
    }

    /// Leaves the line as it is if no such unit gives an amount of a likely size.
    pub(super) fn use_built_in_unit(&mut self, line: &mut Value, product: &Product, most: f64) {
        let product = self.current.product(product.id);
        let likely =
            if product.unit == "Gram" { 4.0..=most.min(2000.0) } else { 0.004..=most.min(24.0) };
        let mut choices = Vec::new();
        for measure in &MEASURES {
            let Some(factor) = product.factor(measure.words[0]) else { continue };
            let amounts = [0.25, 0.5, 1.0, 2.0, 3.0, 20.0, 150.0, 5000.0].into_iter();
            let amounts: Vec<f64> = amounts.filter(|it| likely.contains(&(it * factor))).collect();
            if !amounts.is_empty() {
                choices.push((measure, self.one_of(&amounts)));
            }
        }
        if let Some((measure, amount)) = self.rng.choice(choices) {
            (line["amount"], line["unit"]) = (amount.into(), self.one_of(measure.words).into());
        }
    }

    /// Sizes vary, so that `each` often differs from the conversion that it finds.
    pub(super) fn use_each(&mut self, line: &mut Value, product: &Product, most: f64) {
        let choices: &[(&str, &str)] = match measure_of(&product.unit).map(|it| it.kind) {
            Some(Kind::Mass) => {
                &[("cup", "125 g"), ("cup", "4 oz"), ("Pack", "0.25 lb"), ("Pack", "50 g")]
            }
            Some(Kind::Count) => &[("Pack", "2 pieces"), ("Pack", "3 Stk")],
            _ => &[("Pack", "200 ml"), ("Pack", "1 cup"), ("Pack", "0.1 l")],
        };
        let (unit, each) = self.one_of(choices);
        let amount = self.one_of(&[0.5, 1.0, 1.0, 2.0]);
        let product = self.current.product(product.id);
        let worded = json!({"product": product.name, "amount": amount, "unit": unit, "each": each});
        let size = product.factor(unit).map(|it| it * amount).or(stock_units_in(product, &worded));
        if size.is_some_and(|size| size <= most) {
            *line = worded;
        }
    }

    pub(super) fn maybe_share(&mut self, mut line: Value) -> Value {
        if line.get("amount").is_some() && line["gross"] != true && self.chance(15) {
            (line["amount"], line["unit"]) =
                (self.one_of(&[10, 25, 50, 50, 100]).into(), "%".into());
            line.as_object_mut().and_then(|line| line.remove("each"));
        }
        line
    }
}
