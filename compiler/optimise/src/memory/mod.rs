//! The passes that save loads and stores.

pub mod alias;
pub mod dead_stores;
pub mod delay_stores;
pub mod forward;
pub mod promote;
pub mod seeks;
