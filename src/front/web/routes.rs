//! A request in, a response out.

use std::rc::Rc;

use http_body_util::channel::Channel;
use http_body_util::{BodyExt, Either, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::time::timeout;

use super::guard::{self, Rebuff};
use super::server::{Client, Site};
use super::{pages, streams, taps};
use crate::formats::export;

type Body = Either<Full<Bytes>, Channel<Bytes>>;

const HTML: &str = "text/html; charset=utf-8";
const NO_SEAT: Rebuff = (
    StatusCode::FORBIDDEN,
    "This address opens no seat at this table. Scan the referee's code to join.",
);

const HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
        img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    // With `no-referrer`, a browser would send no origin for us to check.
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub async fn respond(
    request: Request<Incoming>,
    site: &Site,
    client: Rc<Client>,
) -> Response<Body> {
    let response = route(request, site, client).await;
    let mut response =
        response.unwrap_or_else(|(status, why)| whole(status, "text/plain; charset=utf-8", why));
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn route(
    request: Request<Incoming>,
    site: &Site,
    client: Rc<Client>,
) -> Result<Response<Body>, Rebuff> {
    site.guard.borrow_mut().check_rate(client.address)?;
    guard::check_source(request.method(), request.headers())?;
    let (method, path) =
        (request.method().clone(), request.uri().path().trim_matches('/').to_owned());
    let (key, wanted) = path.split_once('/').unwrap_or((&path, ""));
    let own_key = key.to_owned();
    match (method, key, wanted) {
        (Method::GET, "", "") => Ok(whole(StatusCode::OK, HTML, pages::door())),
        (Method::GET, "table.css", "") => Ok(whole(
            StatusCode::OK,
            "text/css; charset=utf-8",
            [export::STYLE, pages::STYLE].concat(),
        )),
        (Method::GET, "icon.svg", "") => Ok(whole(StatusCode::OK, "image/svg+xml", pages::ICON)),
        (Method::GET, "scripts", name) if let Some(script) = pages::script(name) => {
            Ok(whole(StatusCode::OK, "text/javascript; charset=utf-8", script))
        }
        (Method::GET, _, "") => {
            let page = site.ask(move |referee| {
                let _ = referee.refresh();
                referee.pass(&own_key).map(|pass| pages::page(referee, pass))
            });
            Ok(match page.await {
                Some(page) => whole(StatusCode::OK, HTML, page),
                None => whole(NO_SEAT.0, HTML, pages::notice("No seat", NO_SEAT.1)),
            })
        }
        (Method::GET, _, "events") => {
            let board = site
                .ask(move |referee| referee.pass(&own_key).map(|pass| pages::board(referee, pass)));
            let first = streams::event(&board.await.ok_or(NO_SEAT)?);
            let events = site.streams.borrow_mut().open(key.into(), first, client);
            Ok(typed(StatusCode::OK, "text/event-stream", Either::Right(events)))
        }
        (Method::POST, _, "panel") => {
            let opening = read(request).await?;
            let panel =
                site.ask(move |referee| pages::panel(referee, referee.pass(&own_key)?, &opening));
            Ok(whole(StatusCode::OK, HTML, panel.await.ok_or(NO_SEAT)?))
        }
        (Method::POST, "tap", "") => {
            let tap = read(request).await?;
            Ok(receipt(site.ask(move |referee| taps::at_the_door(referee, tap)).await))
        }
        (Method::POST, _, "tap") => {
            let tap = read(request).await?;
            let done = site
                .ask(move |referee| Some(taps::carry_out(referee, referee.pass(&own_key)?, tap)));
            Ok(receipt(done.await.ok_or(NO_SEAT)?))
        }
        _ => Err((StatusCode::NOT_FOUND, "There is nothing at that address.")),
    }
}

async fn read<T: DeserializeOwned>(request: Request<Incoming>) -> Result<T, Rebuff> {
    let body =
        timeout(guard::SLOWEST, Limited::new(request.into_body(), guard::BODY_BYTES).collect())
            .await;
    let body = body
        .map_err(|_| (StatusCode::REQUEST_TIMEOUT, "That took too long to arrive. Try again."))?;
    let body = body
        .map_err(|_| (StatusCode::PAYLOAD_TOO_LARGE, "That is longer than the limit of 32 KiB."))?;
    serde_json::from_slice(&body.to_bytes()).map_err(|_| {
        (StatusCode::BAD_REQUEST, "That is not something that a page sends. Reload the page.")
    })
}

fn receipt(receipt: taps::Receipt) -> Response<Body> {
    let status = if receipt.is_done { StatusCode::OK } else { StatusCode::CONFLICT };
    whole(status, "application/json", json!(receipt).to_string())
}

fn whole(status: StatusCode, sort: &'static str, text: impl Into<Bytes>) -> Response<Body> {
    typed(status, sort, Either::Left(Full::new(text.into())))
}

fn typed(status: StatusCode, sort: &'static str, body: Body) -> Response<Body> {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(sort));
    response
}
