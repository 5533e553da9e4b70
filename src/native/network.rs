//! The networks that this computer is connected to.

use std::net::IpAddr;

use netdev::{Interface, MacAddr};

use crate::classroom::storage::room_permission::Network;

/// Every address of this computer. The likeliest to be on a classroom's network comes first, and loopback last.
pub fn own_addresses() -> Vec<IpAddr> {
    ranked_addresses(&netdev::get_interfaces())
        .into_iter()
        .map(|(address, _)| address)
        .collect()
}

/// The networks on which other devices can reach this computer, the likeliest to be a classroom's first. On Windows
/// this call may block while it waits for a router.
pub fn networks() -> Vec<Network> {
    let interfaces = netdev::get_interfaces();
    let describe = |(address, interface): (IpAddr, &Interface)| {
        let subnet = interface
            .ip_addrs_with_prefix()
            .into_iter()
            .find(|subnet| subnet.addr() == address);
        let prefix = subnet.map_or(0, |subnet| subnet.prefix_len());
        let own_hardware = interface.mac_addr.unwrap_or(MacAddr::zero());
        let gateway = interface.gateway.as_ref();
        let route = gateway
            .and_then(|gateway| gateway.ipv4.first())
            .map(|router| format!(" via {router}"));
        Network {
            address: address.to_string(),
            interface: format!(
                "{} {own_hardware} /{prefix}{}",
                interface.name,
                route.unwrap_or_default()
            ),
            router: gateway
                .map(|gateway| gateway.mac_addr)
                .filter(|router| *router != MacAddr::zero())
                .map(|router| router.to_string()),
        }
    };
    let addresses = ranked_addresses(&interfaces).into_iter();
    addresses
        .filter(|(address, interface)| !address.is_loopback() && interface.is_running())
        .map(describe)
        .collect()
}

fn ranked_addresses(interfaces: &[Interface]) -> Vec<(IpAddr, &Interface)> {
    let mut addresses: Vec<(IpAddr, &Interface)> = interfaces
        .iter()
        .flat_map(|interface| {
            interface
                .ip_addrs()
                .into_iter()
                .map(move |address| (address, interface))
        })
        // A link-local IPv6 address is useless in a URL, which cannot name the network interface.
        .filter(|(address, _)| !matches!(address, IpAddr::V6(address) if address.is_unicast_link_local()))
        .collect();
    addresses.sort_by_key(|(address, interface)| {
        let is_link_local = matches!(address, IpAddr::V4(address) if address.is_link_local());
        let is_home_network = matches!(address, IpAddr::V4(address) if address.octets()[..2] == [192, 168]);
        (
            address.is_loopback(),
            !interface.is_running(),
            is_link_local,
            address.is_ipv6(),
            !is_home_network,
        )
    });
    addresses
}
