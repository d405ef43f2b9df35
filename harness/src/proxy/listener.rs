//! The proxy's socket. It serves connections by hand, so that it can hang up and refuse them.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::Result;
use axum::Router;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpSocket, TcpStream};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;

/// On a response: close the connection instead of sending it.
#[derive(Clone)]
pub struct HangUp;

pub struct Listener {
    pub port: u16,
    orders: mpsc::Sender<(Option<usize>, oneshot::Sender<()>)>,
    /// Bound but not listening: keeps the port ours while connections are refused.
    _reservation: TcpSocket,
}

pub fn bound(port: u16) -> std::io::Result<TcpSocket> {
    let socket = TcpSocket::new_v4()?;
    // Set only after a fresh bind, which could otherwise pick a port that another proxy shares.
    socket.set_reuseport(port != 0)?;
    socket.bind(SocketAddr::from((Ipv4Addr::LOCALHOST, port)))?;
    socket.set_reuseport(true)?;
    Ok(socket)
}

impl Listener {
    pub fn start(router: Router, tls: Option<TlsAcceptor>) -> Result<Self> {
        let reservation = bound(0)?;
        let port = reservation.local_addr()?.port();
        let mut socket = Some(bound(port)?.listen(1024)?);
        let (orders, mut incoming) = mpsc::channel::<(Option<usize>, oneshot::Sender<()>)>(1);
        tokio::spawn(async move {
            let (mut quota, mut connections) = (None, JoinSet::new());
            loop {
                tokio::select! {
                    order = incoming.recv() => {
                        let Some((new_quota, done)) = order else { return };
                        quota = new_quota;
                        if quota.is_some() {
                            connections.shutdown().await;
                        }
                        socket = (quota != Some(0)).then(|| socket.take().unwrap_or_else(|| bound(port).and_then(|socket| socket.listen(1024)).expect("the reserved port")));
                        let _ = done.send(());
                    }
                    Some(Ok((stream, _))) = async { Some(socket.as_ref()?.accept().await) } => {
                        quota = quota.map(|left: usize| left - 1);
                        socket.take_if(|_| quota == Some(0));
                        connections.spawn(connection(stream, router.clone(), tls.clone(), quota.is_none()));
                    }
                }
            }
        });
        Ok(Self { port, orders, _reservation: reservation })
    }

    /// `None` admits every connection again.
    pub async fn admit(&self, quota: Option<usize>) {
        let (done, is_done) = oneshot::channel();
        self.orders.send((quota, done)).await.expect("the listener runs");
        is_done.await.expect("the listener runs");
    }
}

async fn connection(stream: TcpStream, router: Router, tls: Option<TlsAcceptor>, keep_alive: bool) {
    let _ = stream.set_nodelay(true);
    match tls {
        Some(tls) => {
            if let Ok(stream) = tls.accept(stream).await {
                serve(stream, router, keep_alive).await;
            }
        }
        None => serve(stream, router, keep_alive).await,
    }
}

async fn serve(stream: impl AsyncRead + AsyncWrite + Unpin, router: Router, keep_alive: bool) {
    let router = TowerToHyperService::new(router);
    let service = service_fn(|request| {
        let response = router.call(request);
        async {
            let Ok(response) = response.await;
            if response.extensions().get::<HangUp>().is_some() {
                Err("hung up")
            } else {
                Ok(response)
            }
        }
    });
    // A connection that fails is what many scenarios are about.
    let _ = hyper::server::conn::http1::Builder::new()
        .keep_alive(keep_alive)
        .serve_connection(TokioIo::new(stream), service)
        .await;
}
