//! What is known of every variable at one point. Neighbouring points share most of it.

use std::rc::Rc;

use msxc_ir::Id;

use crate::expr::VariableId;
use crate::range::Range;

const CHUNK: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Known {
    pub range: Range,
    /// If the variable can hold any number, it now holds one in the small form.
    pub is_small: bool,
}

impl Known {
    pub const ZERO: Self = Self { range: Range::ZERO, is_small: true };

    pub fn join(self, other: Self) -> Self {
        Self { range: self.range.join(other.range), is_small: self.is_small && other.is_small }
    }
}

#[derive(Clone)]
pub struct State(Rc<Vec<Rc<[Known; CHUNK]>>>);

impl State {
    pub fn zeros(variables: usize) -> Self {
        let zeros = Rc::new([Known::ZERO; CHUNK]);
        Self(Rc::new(vec![zeros; variables.div_ceil(CHUNK)]))
    }

    pub fn get(&self, variable: VariableId) -> Known {
        self.0[variable.index() / CHUNK][variable.index() % CHUNK]
    }

    pub fn set(&mut self, variable: VariableId, known: Known) {
        if self.get(variable) != known {
            let chunk = &mut Rc::make_mut(&mut self.0)[variable.index() / CHUNK];
            Rc::make_mut(chunk)[variable.index() % CHUNK] = known;
        }
    }

    /// Makes it cover `other` too. Tells whether it had to grow.
    pub fn absorb(&mut self, other: &Self) -> bool {
        if Rc::ptr_eq(&self.0, &other.0) {
            return false;
        }
        let mut grew = false;
        for (index, theirs) in other.0.iter().enumerate() {
            let ours = &self.0[index];
            if Rc::ptr_eq(ours, theirs) {
                continue;
            }
            let joined: [Known; CHUNK] = std::array::from_fn(|at| ours[at].join(theirs[at]));
            let grows = joined != **ours;
            if joined == **theirs {
                Rc::make_mut(&mut self.0)[index] = theirs.clone();
            } else if grows {
                Rc::make_mut(&mut self.0)[index] = Rc::new(joined);
            }
            grew |= grows;
        }
        grew
    }
}
