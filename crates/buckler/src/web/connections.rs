//! Accepts connections, and lets go of those that fall silent.

use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use axum::http::{HeaderValue, Request, header};
use axum::serve::Listener;
use futures_util::TryFutureExt;
use hyper::body::{Body, Incoming};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;

/// How long a client may take to send a request's headers, or its body. A phone that leaves says no goodbye.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub async fn accept(mut listener: TcpListener, router: Router) -> ! {
    loop {
        let (connection, peer) = Listener::accept(&mut listener).await;
        // A wake-up is a few bytes, which must not wait for more.
        let _ = connection.set_nodelay(true);
        let routes = TowerToHyperService::new(router.clone());
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            let has_body = !request.body().is_end_stream();
            routes.call(request).map_ok(move |mut response| {
                // A refusal may leave the body unread, which ends the connection. A proxy must not send more down it.
                if has_body && response.status().is_client_error() {
                    response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
                }
                response
            })
        });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
        tokio::spawn(http.serve_connection(TokioIo::new(connection), service));
    }
}
