use crate::lower::{Lowering, Outcome, value::Value};
use crate::program::{Family, KindId, Program};
use msxc_source::{Diagnostics, Files};
use std::rc::Rc;
#[derive(Default)]
pub struct Plan;
pub struct World<'a>(&'a dyn Files);
impl<'a> World<'a> {
    pub fn import(_: &Program<'a>, files: &'a dyn Files, _: &mut Diagnostics) -> Self {
        Self(files)
    }
    pub fn value(&self, _: &str) -> Option<Value> {
        None
    }
    pub fn names(&self) -> Vec<&str> {
        vec![]
    }
    pub fn table(&self, _: Family) -> Rc<Vec<Value>> {
        Rc::default()
    }
    pub fn symbol_names(&self, _: Family) -> Vec<String> {
        vec![]
    }
}
impl Lowering<'_> {
    pub fn world_intrinsic(&mut self, _: &str, _: &[Value]) -> Option<Outcome<Value>> {
        None
    }
    pub fn finish_world(&mut self) {}
    pub fn world_spawns(&mut self, _: KindId) {}
}
