//! Functions of IP address ranges in CIDR notation, such as `10.0.0.0/16`.

use std::net::{Ipv4Addr, Ipv6Addr};

use num_traits::ToPrimitive;

use super::call::{strings, text};
use super::signature::*;
use super::{Call, CallResult, Failure};

pub(super) const FUNCTIONS: &[Function] = &[
    function("cidrhost", &[STRING, NUMBER], STRING, host).slow(),
    function("cidrnetmask", &[STRING], STRING, netmask).slow(),
    function("cidrsubnet", &[STRING, NUMBER, NUMBER], STRING, subnet).slow(),
    function("cidrsubnets", &[STRING, NUMBER], STRINGS, subnets)
        .slow()
        .at_least(1),
];

/// A range of IPv4 or IPv6 addresses.
#[derive(Clone, Copy)]
struct Network {
    /// The first address in the range.
    first: u128,
    /// How many leading bits all addresses in the range share.
    prefix: u32,
    /// How many bits an address has, which is 32 or 128.
    bits: u32,
}

/// The number in which the lowest `count` bits are set.
fn ones(count: u32) -> u128 {
    u128::MAX.checked_shr(128 - count).unwrap_or(0)
}

/// Leading zeros are allowed, and do not mean octal.
fn decimal(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

impl Network {
    fn parse(written: &str) -> Option<Network> {
        let (address, prefix) = written.split_once('/')?;
        let (address, bits) = if address.contains(':') {
            (address.parse::<Ipv6Addr>().ok()?.to_bits(), 128)
        } else {
            let octets: Option<Vec<u8>> = address
                .split('.')
                .map(|octet| decimal(octet)?.try_into().ok())
                .collect();
            (u32::from_be_bytes(octets?.try_into().ok()?).into(), 32)
        };

        let prefix = decimal(prefix).filter(|prefix| *prefix <= bits)?;
        Some(Network {
            first: address & !ones(bits - prefix),
            prefix,
            bits,
        })
    }

    /// Reads the first argument of a call.
    fn of(call: &Call) -> Result<Network, Failure> {
        let why = || {
            format!(
                "{} is not an address range such as \"10.0.0.0/16\"",
                call[0].describe_briefly()
            )
        };
        Network::parse(call.text(0)).ok_or_else(|| Failure::argument(0, why()))
    }

    fn host_mask(self) -> u128 {
        ones(self.bits - self.prefix)
    }

    /// Writes an address. Like Go, it writes an IPv4 address that is mapped into IPv6 in IPv4's
    /// notation.
    fn address(self, address: u128) -> String {
        match (self.bits, Ipv6Addr::from_bits(address).to_ipv4_mapped()) {
            (32, _) => Ipv4Addr::from_bits(address as u32).to_string(),
            (_, Some(mapped)) => mapped.to_string(),
            _ => Ipv6Addr::from_bits(address).to_string(),
        }
    }

    fn to_cidr(self) -> String {
        let address = self.address(self.first);
        let is_mapped_ipv4 = self.bits == 128 && !address.contains(':');
        let prefix = if is_mapped_ipv4 {
            self.prefix - (Ipv6Addr::BITS - Ipv4Addr::BITS)
        } else {
            self.prefix
        };
        format!("{address}/{prefix}")
    }

    /// The first subnet whose prefix is longer by as many bits as the argument at `position` says.
    fn extended(self, call: &Call, position: usize) -> Result<Network, Failure> {
        let room = self.bits - self.prefix;
        let more = u32::try_from(call.whole_number(position)?)
            .ok()
            .filter(|more| *more <= room);
        let more = more.ok_or_else(|| {
            call.mismatch(position, &format!("a number of bits from 0 to {room}"))
        })?;
        Ok(Network {
            prefix: self.prefix + more,
            ..self
        })
    }
}

fn host(call: &mut Call) -> CallResult {
    let network = Network::of(call)?;
    let number = call
        .number(1)
        .as_big()
        .ok_or_else(|| call.mismatch(1, "a whole number"))?;

    // A negative number counts from the end of the range.
    let offset = if call.number(1).signum() < 0 {
        number + network.host_mask() + 1u32
    } else {
        number
    };

    let offset = offset
        .to_u128()
        .filter(|offset| *offset <= network.host_mask());
    let offset = offset.ok_or_else(|| {
        format!(
            "{} has no host number {}",
            network.to_cidr(),
            call[1].describe_briefly()
        )
    })?;
    text(network.address(network.first | offset))
}

fn netmask(call: &mut Call) -> CallResult {
    match Network::of(call)? {
        network @ Network { bits: 32, .. } => text(network.address(!network.host_mask())),
        _ => Err("only an IPv4 range has a netmask".into()),
    }
}

fn subnet(call: &mut Call) -> CallResult {
    let network = Network::of(call)?;
    let subnet = network.extended(call, 1)?;
    let last = ones(subnet.prefix - network.prefix);
    let number = call
        .number(2)
        .as_big()
        .and_then(|number| number.to_u128())
        .filter(|number| *number <= last);

    let number = number.ok_or_else(|| {
        format!(
            "the subnets are numbered 0 to {last}, so none is {}",
            call[2].describe_briefly()
        )
    })?;

    let first = network.first | number.unbounded_shl(subnet.bits - subnet.prefix);
    text(Network { first, ..subnet }.to_cidr())
}

fn subnets(call: &mut Call) -> CallResult {
    let network = Network::of(call)?;
    let (mut free, mut found) = (Some(network.first), Vec::new());
    for position in 1..call.arguments.len() {
        let subnet = network.extended(call, position)?;
        if !(1..=32).contains(&(subnet.prefix - network.prefix)) {
            return Err(call.mismatch(position, "a number of bits from 1 to 32"));
        }
        // Each subnet starts at the first free address that is a multiple of its size.
        let first = free
            .and_then(|free| free.checked_add(subnet.host_mask()))
            .map(|address| address & !subnet.host_mask());
        let first = first.filter(|first| first & !network.host_mask() == network.first);
        let first = first.ok_or_else(|| {
            Failure::argument(position, "no room is left for a subnet of this size")
        })?;
        free = (first | subnet.host_mask()).checked_add(1);
        found.push(Network { first, ..subnet }.to_cidr());
    }
    strings(found)
}
