//! The addresses at which the server can be reached.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::str::FromStr;
use std::sync::Arc;

use axum::http::Uri;
use axum::http::uri::Authority;
use tokio::net::TcpListener;

use super::remote::Remote;

pub struct Network {
    pub bound: SocketAddr,
    pub remote: Arc<Remote>,
    allowed_hosts: Vec<String>,
    public_url: Option<PublicUrl>,
}

/// An origin that a phone might reach.
pub struct Address {
    pub origin: String,
    /// What it belongs to, such as `wlan0`.
    pub source: String,
}

/// Where a proxy in front of the server is reached.
#[derive(Clone, Debug, PartialEq)]
pub struct PublicUrl {
    pub(super) origin: String,
    host: String,
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const MEND: &str = "give a scheme and a host with no path, such as https://table.example.org";
        let uri: Uri = text.trim().to_ascii_lowercase().parse().map_err(|_| MEND)?;
        match (uri.scheme_str(), uri.authority(), uri.path()) {
            (Some(scheme @ ("http" | "https")), Some(authority), "/") if is_bare(authority) => {
                // Browsers leave a scheme's own port out of `Origin`.
                let usual = matches!((scheme, authority.port_u16()), ("http", Some(80)) | ("https", Some(443)));
                let place = if usual { authority.host() } else { authority.as_str() };
                Ok(Self { origin: format!("{scheme}://{place}"), host: authority.host().to_owned() })
            }
            _ => Err(MEND),
        }
    }
}

/// A host and perhaps a port, with no user's name.
fn is_bare(authority: &Authority) -> bool {
    let port = authority.port_u16().map(|port| format!(":{port}")).unwrap_or_default();
    !authority.host().is_empty() && authority.as_str().strip_prefix(authority.host()) == Some(&port)
}

impl Network {
    pub fn new(bound: SocketAddr, allowed_hosts: Vec<String>, public_url: Option<PublicUrl>) -> Self {
        Self { bound, remote: Arc::default(), allowed_hosts, public_url }
    }

    /// Windows and macOS let a program listen on every address while another holds 127.0.0.1, which the GM's link
    /// would then open. So that is tried first.
    pub async fn listen(address: IpAddr, port: u16) -> io::Result<TcpListener> {
        if address.is_unspecified() && port != 0 {
            drop(TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?);
        }
        TcpListener::bind((address, port)).await
    }

    pub fn allows(&self, host: &str) -> bool {
        self.allowed_hosts.iter().any(|allowed| allowed.eq_ignore_ascii_case(host))
            || self.is_public(|url| url.host == host)
    }

    pub fn is_public_origin(&self, origin: &str) -> bool {
        self.is_public(|url| url.origin == origin)
    }

    /// Whether `--public-url` or the tunnel's address fits.
    fn is_public(&self, fits: impl Fn(&PublicUrl) -> bool) -> bool {
        self.public_url.as_ref().is_some_and(&fits) || self.remote.state().status.url().is_some_and(fits)
    }

    /// For a browser on this machine.
    pub fn own_origin(&self) -> String {
        self.origin(if self.bound.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { self.bound.ip() })
    }

    /// For other devices, the likeliest first. A laptop changes networks, so this asks afresh each time.
    pub fn addresses(&self) -> Vec<Address> {
        let public = self.public_url.clone().map(|url| Address { origin: url.origin, source: "public".to_owned() });
        let bound = self.bound.ip();
        let mut interfaces = if_addrs::get_if_addrs().unwrap_or_default();
        interfaces.retain(|interface| {
            let listens = interface.ip() == bound || (bound.is_unspecified() && interface.ip().is_ipv4());
            listens && !interface.is_loopback() && !interface.is_link_local()
        });
        interfaces.sort_by_key(|interface| (!interface.is_oper_up(), unlikeliness(&interface.name, interface.ip())));
        let local = interfaces.into_iter().map(|found| Address { origin: self.origin(found.ip()), source: found.name });
        public.into_iter().chain(local).collect()
    }

    fn origin(&self, ip: IpAddr) -> String {
        format!("http://{}", SocketAddr::new(ip, self.bound.port()))
    }
}

/// Puts home Wi-Fi ahead of the networks of virtual machines and VPNs, which no phone is on.
fn unlikeliness(interface: &str, ip: IpAddr) -> (bool, bool, u8) {
    const VIRTUAL: &str = "br- bridge cni docker lxc lxd podman tailscale tap tun vbox veth virbr virtual vmnet vnic \
                           vpn wg zerotier zt";
    let is_virtual = VIRTUAL.split(' ').any(|word| interface.to_lowercase().contains(word));
    // Windows may call VirtualBox's "Ethernet 2". But a computer is the first on a network only if it made that network.
    let is_first = matches!(ip, IpAddr::V4(ip) if ip.octets()[3] == 1);
    let range = match ip {
        IpAddr::V4(ip) if matches!(ip.octets(), [192, 168, ..]) => 0,
        IpAddr::V4(ip) if ip.is_private() => 1,
        _ => 2,
    };
    (is_virtual, is_first, range)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wi_fi_is_offered_before_containers_virtual_machines_and_tunnels() {
        let mut found = [
            ("docker0", "172.17.0.1"),
            ("vEthernet (WSL)", "192.168.80.1"),
            ("utun3", "10.8.0.2"),
            ("bridge100", "192.168.64.1"),
            ("bridge101", "10.211.55.2"),
            ("Ethernet 2", "192.168.56.1"),
            ("en0", "10.0.0.7"),
        ];
        found.sort_by_key(|(name, ip)| unlikeliness(name, ip.parse().unwrap()));
        assert_eq!(found[0].0, "en0");
    }

    #[tokio::test]
    async fn a_port_that_is_held_on_the_loopback_address_is_in_use_for_every_address() {
        let holder = Network::listen(Ipv4Addr::LOCALHOST.into(), 0).await.unwrap();
        let refused = Network::listen(Ipv4Addr::UNSPECIFIED.into(), holder.local_addr().unwrap().port()).await;
        assert_eq!(refused.unwrap_err().kind(), io::ErrorKind::AddrInUse);
    }

    #[test]
    fn a_public_url_is_a_bare_origin() {
        assert_eq!("HTTPS://Table.example:443/".parse::<PublicUrl>().unwrap().origin, "https://table.example");
        for wrong in [
            "table.example",
            "https://table.example/buckler",
            "ftp://table.example",
            "https://me@table.example",
            "https://table.example:99999",
            "https://:80",
        ] {
            assert!(wrong.parse::<PublicUrl>().is_err(), "{wrong}");
        }
    }
}
