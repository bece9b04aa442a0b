//! An address as a QR code, for the class board and for invitations.

use fast_qr::convert::svg::SvgBuilder;
use fast_qr::{ECL, QRBuilder};
use hyper::StatusCode;

use super::http::{Reply, failure, reply};
use super::request::parameter;

/// Room for a host, a game, an opponent, and a tag whose every letter takes nine bytes in a link.
const LONGEST_ADDRESS: usize = 300;

/// Takes an `address`. The page must supply it, because behind a proxy or under a sub-path the
/// server does not know the address by which it is reached.
pub(super) fn qr_code(query: &str) -> Reply {
    let address = parameter(query, "address")
        .filter(|it| it.starts_with("http") && it.len() <= LONGEST_ADDRESS);
    match address.and_then(|address| QRBuilder::new(address.as_bytes()).ecl(ECL::M).build().ok()) {
        Some(code) => reply("image/svg+xml", SvgBuilder::default().to_str(&code)),
        None => failure(StatusCode::BAD_REQUEST, "Give a web address of at most 300 bytes."),
    }
}
