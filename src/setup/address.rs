//! Makes an address of what a person types or pastes.

/// The first path segment of each of Grocy's pages.
const PAGES: &str = "about barcodescannertesting batteries batteriesjournal batteriesoverview batteriessettings battery \
    batterytracking calendar chore chores choresjournal choresoverview choressettings choretracking consume equipment \
    inventory location locationcontentsheet locations login logout manageapikeys mealplan mealplansection mealplansections \
    product productbarcodes productgroup productgroups products purchase quantityunit quantityunitconversion \
    quantityunitconversionsresolved quantityunits recipe recipes recipessettings shoppinglist shoppinglistitem \
    shoppinglistsettings shoppinglocation shoppinglocations stockentries stockentry stockjournal stockoverview stockreports \
    stocksettings task taskcategories taskcategory tasks taskssettings transfer user userentities userentity userfield \
    userfields userobject userobjects users usersettings";

pub fn with_scheme(typed: &str) -> String {
    let address = typed.trim();
    if address.contains("://") { address.to_owned() } else { format!("https://{address}") }
}

/// The instance's address, if this looks like one of its pages. Only a guess: a prefix can have a
/// page's name, so the person confirms it.
pub fn without_page(address: &str) -> Option<String> {
    let (scheme, rest) = address.split_once("://")?;
    let segments: Vec<&str> =
        rest.split(['?', '#']).next()?.trim_end_matches('/').split('/').collect();
    let last = |is_it: &dyn Fn(&str) -> bool| {
        segments.iter().rposition(|segment| is_it(segment)).filter(|index| *index > 0)
    };
    let end = match last(&|segment| segment == "api") {
        Some(index) if index + 1 == segments.len() && !rest.contains(['?', '#']) => return None,
        Some(index) => index,
        None => last(&|segment| PAGES.split(' ').any(|page| page == segment))?,
    };
    Some(format!("{scheme}://{}", segments.get(..end)?.join("/")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_address_is_trimmed_to_its_instance() {
        for (pasted, instance) in [
            ("https://host/grocy/stockoverview", Some("https://host/grocy")),
            ("https://host/recipes?recipe=3#fullscreen", Some("https://host")),
            ("https://host/inventory/product/12/", Some("https://host/inventory")),
            ("https://host/index.php/manageapikeys", Some("https://host/index.php")),
            ("https://host/grocy/api#/Stock/get_stock", Some("https://host/grocy")),
            ("https://host/inventory/api/", None),
            ("https://recipes/grocy", None),
        ] {
            assert_eq!(without_page(pasted).as_deref(), instance, "{pasted}");
        }
    }
}
