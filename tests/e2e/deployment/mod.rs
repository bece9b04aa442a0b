//! What is shipped for running a server: the unit, the image, the proxies and the manual's commands.

mod backup;
mod docker;
mod haproxy;
mod nginx;
mod restarts;
mod rig;
mod systemd;
mod tls;
