//! Tests that drive a real server through its routes. They share one binary, which links once.

mod access;
mod desktop;
mod durability;
mod harness;
mod homebrew;
mod limits;
mod manual;
mod remote;
mod routes;
