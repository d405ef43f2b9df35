//! Makes an address of what a person types or pastes.

use crate::client::ApiBase;
use crate::problem::Cause;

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

/// Whether this is Home Assistant's page that embeds its Grocy add-on, and not Grocy itself.
pub fn is_ingress(address: &str) -> bool {
    let is_panel = |part: &str| {
        let repository = part.strip_suffix("_grocy").filter(|it| it.len() == 8);
        repository.is_some_and(|it| it.chars().all(|c| c.is_ascii_hexdigit()))
    };
    address
        .split('/')
        .skip(3)
        .any(|part| ["hassio", "hassio_ingress"].contains(&part) || is_panel(part))
}

/// Whether the address is refused for using plain HTTP. A literal loopback address is not.
pub fn is_plain_http(address: &str) -> bool {
    let origin = address.split('/').take(3).collect::<Vec<_>>().join("/");
    ApiBase::parse(&origin).is_err_and(|problem| problem.is_caused_by(Cause::PlainHttpAddress))
}

/// Advice on reaching a Grocy safely if it offers only plain HTTP at this address.
pub fn secure_alternatives(address: &str) -> Option<String> {
    let address = without_page(address).unwrap_or_else(|| address.to_owned());
    let (_, rest) = address.split_once("://")?;
    let url = reqwest::Url::parse(&format!("http://{rest}")).ok()?;
    let (host, port) = (url.host_str()?, url.port_or_known_default()?);
    let path = url.path().trim_end_matches('/').trim_end_matches("/api");
    let direct = format!("http://127.0.0.1:{port}{path}");
    if ["localhost", "127.0.0.1"].contains(&host) {
        return Some(format!(
            "On this machine plain HTTP is fine, by its literal address. Enter\n{direct}"
        ));
    }
    Some(format!(
        "1. LinuxServer's image also serves HTTPS, on its port 443. Publish\n   \
            that, as with -p 9443:443, and enter\n   https://{host}:9443{path}\n   \
            You can then choose its self-signed certificate. In Home\n   \
            Assistant's add-on, turn ssl on instead.\n\
         2. Run this program on that machine, and enter\n   {direct}\n   \
            Hermes can start it there over SSH; see the guide to servers.\n\
         3. Keep an SSH tunnel open, and enter http://127.0.0.1:19283{path}\n   \
            ssh -N -L 19283:127.0.0.1:{port} USER@{host}\n\
         4. Put a TLS proxy in front of it."
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_alternatives_are_for_the_address_that_was_typed() {
        for (typed, way) in [
            ("http://nas.lan:9283", "https://nas.lan:9443\n"),
            ("http://nas.lan:9283/grocy/stockoverview", "http://127.0.0.1:9283/grocy\n"),
            ("HTTP://192.168.1.5", "ssh -N -L 19283:127.0.0.1:80 USER@192.168.1.5"),
            ("http://localhost:9283/", "Enter\nhttp://127.0.0.1:9283"),
        ] {
            assert!(
                is_plain_http(typed) && secure_alternatives(typed).unwrap().contains(way),
                "{typed}"
            );
        }
        assert!(!is_plain_http("http://me:secret@127.0.0.1"));
        assert!(!is_plain_http("http://127.0.0.1:9283/a?b") && !is_plain_http("https://nas"));
    }

    #[test]
    fn home_assistants_frame_is_recognised() {
        for (typed, is_frame) in [
            ("http://ha.lan:8123/a0d7b954_grocy", true),
            ("https://ha.lan/hassio/ingress/a0d7b954_grocy", true),
            ("https://ha.lan/api/hassio_ingress/abc/stockoverview", true),
            ("https://hassio/my_grocy", false),
        ] {
            assert_eq!(is_ingress(typed), is_frame, "{typed}");
        }
    }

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
