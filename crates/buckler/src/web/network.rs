//! The addresses at which the server can be reached.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::str::FromStr;

use axum::http::Uri;

pub struct Network {
    pub bound: SocketAddr,
    pub allowed_hosts: Vec<String>,
    pub public_url: Option<PublicUrl>,
}

/// An origin that a phone might reach.
pub struct Address {
    pub origin: String,
    /// What it belongs to, such as `wlan0`.
    pub source: String,
}

/// Where a proxy in front of the server is reached.
#[derive(Clone)]
pub struct PublicUrl {
    origin: String,
    host: String,
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const MEND: &str = "give a scheme and a host with no path, such as https://table.example.org";
        let uri: Uri = text.trim().to_ascii_lowercase().parse().map_err(|_| MEND)?;
        match (uri.scheme_str(), uri.authority(), uri.path()) {
            (Some(scheme @ ("http" | "https")), Some(authority), "/") => {
                // Browsers leave a scheme's own port out of `Origin`.
                let usual = matches!((scheme, authority.port_u16()), ("http", Some(80)) | ("https", Some(443)));
                let place = if usual { authority.host() } else { authority.as_str() };
                Ok(Self { origin: format!("{scheme}://{place}"), host: authority.host().to_owned() })
            }
            _ => Err(MEND),
        }
    }
}

impl Network {
    pub fn allows(&self, host: &str) -> bool {
        let public = self.public_url.iter().map(|url| &url.host);
        self.allowed_hosts.iter().chain(public).any(|allowed| allowed.eq_ignore_ascii_case(host))
    }

    pub fn public_origin(&self) -> Option<&str> {
        self.public_url.as_ref().map(|url| url.origin.as_str())
    }

    /// For a browser on this machine.
    pub fn own_origin(&self) -> String {
        self.origin(if self.bound.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { self.bound.ip() })
    }

    /// For other devices, the likeliest first. A laptop changes networks, so this asks afresh each time.
    pub fn addresses(&self) -> Vec<Address> {
        let public =
            self.public_origin().map(|origin| Address { origin: origin.to_owned(), source: "public".to_owned() });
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
fn unlikeliness(interface: &str, ip: IpAddr) -> (bool, u8) {
    const VIRTUAL: [&str; 11] =
        ["docker", "br-", "veth", "virbr", "vmnet", "vbox", "virtual", "tun", "tap", "wg", "tailscale"];
    let range = match ip {
        IpAddr::V4(ip) if matches!(ip.octets(), [192, 168, ..]) => 0,
        IpAddr::V4(ip) if ip.is_private() => 1,
        _ => 2,
    };
    (VIRTUAL.iter().any(|word| interface.to_lowercase().contains(word)), range)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wi_fi_is_offered_before_containers_and_tunnels() {
        let mut found = [
            ("docker0", "172.17.0.1"),
            ("vEthernet (WSL)", "192.168.80.1"),
            ("utun3", "10.8.0.2"),
            ("en0", "10.0.0.7"),
        ];
        found.sort_by_key(|(name, ip)| unlikeliness(name, ip.parse().unwrap()));
        assert_eq!(found[0].0, "en0");
    }

    #[test]
    fn a_public_url_is_a_bare_origin() {
        assert_eq!("HTTPS://Table.example:443/".parse::<PublicUrl>().unwrap().origin, "https://table.example");
        for wrong in ["table.example", "https://table.example/buckler", "ftp://table.example"] {
            assert!(wrong.parse::<PublicUrl>().is_err(), "{wrong}");
        }
    }
}
