//! One address in front of servers that come and go.

use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use crate::harness::Server;

pub struct Balancer {
    pub url: String,
    addresses: Arc<Mutex<Vec<String>>>,
}

impl Balancer {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let balancer = Self { url: format!("http://{}", listener.local_addr().unwrap()), addresses: Arc::default() };
        let addresses = balancer.addresses.clone();
        std::thread::spawn(move || {
            for (turn, client) in listener.incoming().flatten().enumerate() {
                // The lock is held while connecting, so that no port is used after its server has let go of it.
                let addresses = addresses.lock().unwrap();
                let Some(address) = addresses.get(turn % addresses.len().max(1)) else { continue };
                let Ok(server) = TcpStream::connect(address) else { continue };
                for (mut from, mut to) in [(client.try_clone().unwrap(), server.try_clone().unwrap()), (server, client)]
                {
                    std::thread::spawn(move || {
                        drop(to.set_nodelay(true));
                        drop(std::io::copy(&mut from, &mut to));
                        drop(to.shutdown(Shutdown::Both));
                    });
                }
            }
        });
        balancer
    }

    /// Starts a server behind this address. Dropping it kills it.
    pub fn start(&self, arguments: &[&str]) -> Member {
        let server = Server::with(arguments);
        self.addresses.lock().unwrap().push(server.url.trim_start_matches("http://").to_owned());
        Member { server, addresses: self.addresses.clone() }
    }
}

pub struct Member {
    server: Server,
    addresses: Arc<Mutex<Vec<String>>>,
}

impl std::ops::Deref for Member {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        self.addresses.lock().unwrap().retain(|address| !self.server.url.ends_with(address));
    }
}
