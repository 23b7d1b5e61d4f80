//! Which of this computer's addresses the phones are likeliest to reach.

use std::net::{IpAddr, Ipv4Addr};

use itertools::Itertools;

use crate::base::error::{Result, error};

/// How the names of networks begin that lead only to virtual machines, containers or tunnels.
const VIRTUAL: [&str; 10] =
    ["docker", "br-", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox", "tun", "utun"];

/// This computer's private addresses, the likeliest first.
pub fn private() -> Vec<IpAddr> {
    let networks = if_addrs::get_if_addrs().unwrap_or_default();
    let working = networks.iter().filter(|network| network.is_oper_up());
    ranked(working.map(|network| (network.name.as_str(), network.ip())))
}

fn ranked<'a>(networks: impl Iterator<Item = (&'a str, IpAddr)>) -> Vec<IpAddr> {
    let private = networks.filter_map(|(name, address)| match address {
        IpAddr::V4(address) if address.is_private() => Some((name.to_lowercase(), address)),
        _ => None,
    });
    // A home router gives out 192.168, an office 10, and containers take 172.
    let unlikeliness = |(name, address): &(String, Ipv4Addr)| {
        let is_virtual = VIRTUAL.iter().any(|start| name.starts_with(start));
        (is_virtual, [192, 10, 172].iter().position(|&first| first == address.octets()[0]))
    };
    private.sorted_by_key(unlikeliness).map(|(_, address)| address.into()).unique().collect()
}

/// The address that the referee has given.
pub fn told(typed: &str) -> Result<IpAddr> {
    if typed.eq_ignore_ascii_case("localhost") {
        return Ok(Ipv4Addr::LOCALHOST.into());
    }
    let hint = "give one of this computer's own, like 192.168.1.20; `serve` alone picks one";
    match typed.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) if address.is_unspecified() => {
            Err(error!("{typed} stands for every address, public ones too").hint(hint))
        }
        Ok(address) => Ok(address),
        Err(_) => Err(error!("{typed} is not an IP address").hint(hint)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wifi_comes_before_containers_and_no_public_address_is_offered() {
        let networks = [
            ("lo", "127.0.0.1"),
            ("eth1", "203.0.113.9"),
            ("docker0", "172.17.0.1"),
            ("virbr0", "192.168.122.1"),
            ("eth0", "10.0.0.7"),
            ("wlan0", "192.168.1.20"),
            ("wlan0", "2001:db8::1"),
        ];
        let ranked =
            ranked(networks.iter().map(|(name, address)| (*name, address.parse().unwrap())));
        assert_eq!(ranked.iter().join(" "), "192.168.1.20 10.0.0.7 192.168.122.1 172.17.0.1");
    }

    #[test]
    fn only_one_whole_address_can_be_told() {
        assert_eq!(told("localhost").unwrap().to_string(), "127.0.0.1");
        assert!(told("0.0.0.0").is_err() && told("::").is_err() && told("club.example").is_err());
    }
}
