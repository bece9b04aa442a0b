//! What is shipped for running a server: the unit, the image, the proxies and the manual's commands.
//!
//! The tests of the proxies listen on loopback addresses beyond 127.0.0.1, which only Linux has
//! without setting them up.

mod backup;
#[cfg(target_os = "linux")]
mod bursts;
mod docker;
#[cfg(target_os = "linux")]
mod haproxy;
#[cfg(target_os = "linux")]
mod marks;
#[cfg(target_os = "linux")]
mod nginx;
#[cfg(target_os = "linux")]
mod restarts;
mod rig;
#[cfg(target_os = "linux")]
mod systemd;
#[cfg(target_os = "linux")]
mod tls;
