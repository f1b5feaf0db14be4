//! Remembers the answers to the library's small questions, such as the size of a kind's box.
//!
//! It asks each of them hundreds of times in a round. An answer is kept if working it out wrote no
//! code and depended on nothing but the arguments and the facts.

use super::flow::Label;
use super::{Lowering, Outcome};
use crate::program::FnId;
use crate::value::{Key, Scalar, Value};

#[derive(Clone)]
pub struct Answer {
    value: Value,
    /// How many variables it read, and how many of them before its last statement.
    reads: [u32; 2],
}

/// Whether an intrinsic neither changes anything nor looks at where it is used.
pub fn is_question(intrinsic: &str) -> bool {
    matches!(
        intrinsic,
        "about"
            | "nothing"
            | "range"
            | "type"
            | "kinds"
            | "has"
            | "rules"
            | "each"
            | "constant"
            | "within"
            | "scenes"
            | "first_scene"
            | "cells_of"
            | "raw"
    )
}

impl Lowering<'_> {
    /// Evaluates an inline function of the library, unless its answer is known.
    pub fn ask(
        &mut self,
        id: FnId,
        key: Key,
        arguments: Vec<Value>,
        test: Option<[Label; 2]>,
    ) -> Outcome<Value> {
        let Some(question) = self.question(id, &arguments, test.is_some()) else {
            return self.run_body(id, key, arguments, test);
        };
        if let Some(Answer { value, reads }) = self.answers.get(&question).cloned() {
            [self.reads, self.reads_before_statement] = reads.map(|count| self.reads + count);
            let Some([yes, no]) = test else { return Ok(value) };
            self.code.goto(if value == true.into() { yes } else { no });
            return Ok(Value::Poison);
        }
        let Some(block) = self.code.builder.current() else { return Ok(Value::Poison) };
        let traces = |this: &Self| {
            let blocks = &this.code.builder.function.blocks;
            (this.dealings, blocks.len(), blocks[block].instructions.len())
        };
        let (before, first_read) = (traces(self), self.reads);
        let result = self.run_body(id, key, arguments, test)?;
        let value = match (test, &result) {
            _ if traces(self) != before => None,
            (Some([yes, no]), _) => [(yes, true), (no, false)]
                .into_iter()
                .find(|&(label, _)| self.code.awaits(label, block))
                .map(|(_, holds)| holds.into()),
            (None, Value::Nothing | Value::Text(_) | Value::Scalar(_)) => {
                result.is_constant().then(|| result.clone())
            }
            _ => None,
        };
        if let Some(value) = value {
            let reads = [self.reads, self.reads_before_statement]
                .map(|count| count.saturating_sub(first_read));
            self.answers.insert(question, Answer { value, reads });
        }
        Ok(result)
    }

    /// There is none if an argument is too large to compare.
    fn question(&self, id: FnId, arguments: &[Value], is_test: bool) -> Option<Key> {
        let start = Key::of((id, is_test, self.checks(), self.facts.edition));
        arguments.iter().try_fold(start, |key, argument| match argument {
            &Value::Scalar(scalar) => {
                let Scalar { ty, range, .. } = self.code.knowledge.scalar(scalar);
                Some(key.with((ty, range)))
            }
            Value::Nothing | Value::Kind(_) | Value::Text(_) => {
                Some(key.with((argument, "static")))
            }
            _ => None,
        })
    }
}
