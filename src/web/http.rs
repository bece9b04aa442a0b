//! Answers one HTTP request on a connection. Both the metrics port and the web port use this.

use std::convert::Infallible;

use hyper::body::Incoming;
use hyper::header::{CONNECTION, CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

const MAX_REQUEST: usize = 16 << 10;

pub(super) type Reply = Response<String>;

/// Answers one request, and leaves `stream` open. Returns `None` if the exchange failed.
///
/// Otherwise it returns the bytes that were read beyond the request, which may be the start of a
/// WebSocket's first message. They are copied, so that a session does not keep hyper's large buffer.
pub(super) async fn answer<F: Future<Output = Reply>>(
    stream: &mut TcpStream,
    respond: impl Fn(Request<Incoming>) -> F,
) -> Option<Vec<u8>> {
    let service = service_fn(|request| {
        let reply = respond(request);
        async {
            let mut reply = reply.await;
            // End the connection after this reply. Hyper's `keep_alive(false)` would do that too, but
            // it would overwrite the `Connection` header of a reply that opens a WebSocket.
            reply.headers_mut().entry(CONNECTION).or_insert(HeaderValue::from_static("close"));
            Ok::<_, Infallible>(reply)
        }
    });
    let connection = http1::Builder::new()
        .half_close(true)
        .max_buf_size(MAX_REQUEST)
        .serve_connection(TokioIo::new(stream), service);
    Some(connection.without_shutdown().await.ok()?.read_buf.to_vec())
}

pub(super) fn reply(content_type: &'static str, body: impl Into<String>) -> Reply {
    let mut reply = Response::new(body.into());
    reply.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    reply
}

pub(super) fn failure(status: StatusCode, advice: &str) -> Reply {
    let mut reply = reply("text/plain; charset=utf-8", format!("{advice}\n"));
    *reply.status_mut() = status;
    reply
}
