//! Variables and arrays, and the statements that set them.

use super::{Attempt, Translator, Typed, cost};
use crate::expr::{ArrayId, Expr, Op, VariableId, call};
use crate::fault::Fault;
use crate::flow::resolve;
use crate::graph::{Action, Array, Variable};
use crate::range::Range;
use crate::runtime::Gives;
use crate::syntax::ast::{self, Kind, Name, Reference, Relation, Statement};

/// Of each dimension of an array that is used without `DIM`.
const DEFAULT_EXTENT: i32 = 11;
const MOST_ELEMENTS: i32 = 32767;

pub(super) fn kind_of(name: Name) -> Kind {
    name.suffix.unwrap_or(Kind::Double)
}

impl Translator<'_> {
    pub(super) fn resolve(&self, name: Name) -> Name {
        resolve(&self.flow.types[self.types()], name)
    }

    /// The variable of this name, which is made on first use.
    pub(super) fn named(&mut self, name: String, kind: Kind) -> VariableId {
        let variables = &mut self.graph.variables;
        let new = |name: &String| variables.push(Variable::new(name.clone(), kind));
        *self.variables.entry(name).or_insert_with_key(new)
    }

    /// A variable that `CLEAR` leaves alone.
    pub(super) fn lasting(&mut self, name: String) -> VariableId {
        let variable = self.named(name, Kind::Double);
        self.graph.variables[variable].lasting = true;
        variable
    }

    pub(super) fn scalar(&mut self, name: Name) -> Typed {
        let name = self.resolve(name);
        let passed =
            self.search_order.iter().position(|&known| known == name).unwrap_or_else(|| {
                self.search_order.push(name);
                self.search_order.len() - 1
            });
        let kind = kind_of(name);
        self.cost += cost::VARIABLE + cost::VARIABLE_PASSED * passed as u32 + cost::moving(kind);
        Typed { expr: self.named(name.to_string(), kind).into(), kind }
    }

    /// Evaluates a value now, for use later in the step. Values that are kept for one `purpose`
    /// share their variables, as they are likely to have the same range.
    pub(super) fn keep(&mut self, purpose: &str, value: Typed) -> Typed {
        self.temporaries += 1;
        let name = format!("{purpose} {}{}", self.temporaries, value.kind.suffix());
        // Integer arithmetic can overflow into decimal.
        let variable = self.named(name, value.kind.max(Kind::Double));
        self.set(variable, value.expr);
        Typed { expr: variable.into(), kind: value.kind }
    }

    /// An integer that can be evaluated late, or more than once.
    pub(super) fn settled(&mut self, expr: Expr) -> Expr {
        match expr.is_repeatable() {
            true => expr,
            false => self.keep("settled", Typed { expr, kind: Kind::Double }).expr,
        }
    }

    pub(super) fn target(&mut self, reference: &Reference) -> Attempt<Typed> {
        if reference.subscripts.is_empty() {
            return Ok(self.scalar(reference.name));
        }
        let name = self.resolve(reference.name);
        let rank = reference.subscripts.len();
        self.cost += cost::ARRAY + cost::DIMENSION * rank as u32 + cost::moving(kind_of(name));
        let subscripts = self.subscripts(reference)?;
        let array = self.array(name, rank);
        let extents = self.extents_in_use(name, rank, array)?;
        let checked = subscripts
            .into_iter()
            .zip(&extents)
            .map(|(subscript, extent)| Op::Below(Fault::Subscript).of([subscript, extent.clone()]));
        let mut stride = Expr::from(1);
        let terms = checked.zip(&extents).map(|(subscript, extent)| {
            let next_stride = Op::Multiply.of([stride.clone(), extent.clone()]);
            Op::Multiply.of([subscript, std::mem::replace(&mut stride, next_stride)])
        });
        let index = Op::Index.of([terms.reduce(Expr::plus).ok_or(Fault::Syntax)?]);
        Ok(Typed { expr: Op::Element(array).of([index]), kind: kind_of(name) })
    }

    fn subscripts(&mut self, reference: &Reference) -> Attempt<Vec<Expr>> {
        reference.subscripts.iter().map(|subscript| self.integer(subscript)).collect()
    }

    fn array(&mut self, name: Name, rank: usize) -> ArrayId {
        if let Some(&(.., array)) = self.arrays.iter().find(|a| (a.0, a.1) == (name, rank)) {
            return array;
        }
        let elements = Variable::new(format!("{name}({})", ",".repeat(rank - 1)), kind_of(name));
        let is_declared = self.flow.steps.declared_arrays.contains(&name.letters);
        let array = self.graph.arrays.push(Array {
            elements,
            length: Range::EMPTY,
            is_declared,
            escaped: None,
        });
        self.arrays.push((name, rank, array));
        array
    }

    /// Holds how many dimensions the array of this name has now, which is 0 before its `DIM`.
    fn rank_variable(&mut self, name: Name) -> VariableId {
        self.named(format!("{name}() rank"), Kind::Integer)
    }

    fn extent_variables(&mut self, name: Name, rank: usize) -> Vec<VariableId> {
        let extent = |index| self.named(format!("{name}() extent {index} of {rank}"), Kind::Double);
        (1..=rank).map(extent).collect()
    }

    /// The array's extents, once it has been given the default ones if it had none.
    fn extents_in_use(&mut self, name: Name, rank: usize, array: ArrayId) -> Attempt<Vec<Expr>> {
        if !self.graph.arrays[array].is_declared {
            let length = DEFAULT_EXTENT.checked_pow(rank as u32).filter(|&n| n <= MOST_ELEMENTS);
            let length = length.ok_or(Fault::OutOfMemory)?;
            self.graph.arrays[array].length = Range::whole(length, length);
            return Ok(vec![DEFAULT_EXTENT.into(); rank]);
        }
        let current = Expr::from(self.rank_variable(name));
        self.unless(current.clone().is(Relation::EQUAL, rank as i32), |translator| {
            translator.require(current.is(Relation::EQUAL, 0), Fault::Subscript);
            translator.allocate(name, vec![DEFAULT_EXTENT.into(); rank]);
        });
        Ok(self.extent_variables(name, rank).into_iter().map(Expr::from).collect())
    }

    fn allocate(&mut self, name: Name, extents: Vec<Expr>) {
        let rank = extents.len();
        let mut length = Expr::from(1);
        for (variable, extent) in self.extent_variables(name, rank).into_iter().zip(extents) {
            self.set(variable, extent);
            length = Op::Multiply.of([length, variable.into()]);
        }
        self.require(length.clone().is(Relation::AT_MOST, MOST_ELEMENTS), Fault::OutOfMemory);
        let array = self.array(name, rank);
        self.act(Action::Do(Op::Allocate(array).of([Op::Index.of([length])])));
        let current = self.rank_variable(name);
        self.set(current, rank as i32);
    }

    pub(super) fn dim(&mut self, reference: &Reference) -> Attempt {
        if !reference.subscripts.is_empty() {
            let name = self.resolve(reference.name);
            let bounds = self.subscripts(reference)?.into_iter();
            let extents = bounds.map(|bound| bound.below(MOST_ELEMENTS + 1).plus(1)).collect();
            let current = Expr::from(self.rank_variable(name));
            self.require(current.is(Relation::EQUAL, 0), Fault::Redimensioned);
            self.allocate(name, extents);
        }
        Ok(())
    }

    pub(super) fn erase(&mut self, name: Name) {
        let name = self.resolve(name);
        let current = self.rank_variable(name);
        self.require(current.into(), Fault::IllegalFunctionCall);
        self.erasures.push((self.open, name));
        self.act(Action::Skip);
        self.set(current, 0);
    }

    /// Fills in each `ERASE`, now that all the shapes its array may have are known.
    pub(super) fn finish_erasures(&mut self) {
        for (node, name) in std::mem::take(&mut self.erasures) {
            let placeholder = self.graph.nodes[node].clone();
            let current = Expr::from(self.rank_variable(name));
            self.open = node;
            for (_, rank, array) in self.arrays.clone().into_iter().filter(|a| a.0 == name) {
                self.unless(current.clone().is(Relation::UNEQUAL, rank as i32), |translator| {
                    translator.act(Action::Do(Op::Erase(array).of([])));
                });
            }
            self.graph.nodes[self.open] = placeholder;
        }
    }

    /// `value` as a variable of this kind would hold it.
    pub(super) fn converted(&mut self, value: Typed, kind: Kind) -> Attempt<Typed> {
        if (value.kind == Kind::Text) != (kind == Kind::Text) {
            return Err(Fault::TypeMismatch);
        }
        if value.kind == Kind::Integer && kind != Kind::Integer {
            self.cost += cost::TO_DECIMAL;
        }
        let expr = match kind {
            Kind::Integer => self.truncated(value, Op::ToInteger)?,
            Kind::Single => Op::Single.of([value.expr]),
            Kind::Double | Kind::Text => value.expr,
        };
        Ok(Typed { expr, kind })
    }

    pub(super) fn store(&mut self, target: Typed, value: Typed) -> Attempt {
        let value = self.converted(value, target.kind)?;
        self.set(target.expr, value.expr);
        Ok(())
    }

    pub(super) fn swap(&mut self, first: &Reference, second: &Reference) -> Attempt {
        let (mut first, mut second) = (self.target(first)?, self.target(second)?);
        if first.kind != second.kind {
            return Err(Fault::TypeMismatch);
        }
        if first.kind == Kind::Text {
            self.run_routine("string_swap", [first.expr.descriptor(), second.expr.descriptor()]);
            return Ok(());
        }
        let changed = first.expr.op.clone();
        for index in first.expr.args.iter_mut().chain(&mut second.expr.args) {
            if index.parts().any(|part| part.acts() || part.op == changed) {
                *index =
                    self.keep("index", Typed { expr: index.clone(), kind: Kind::Integer }).expr;
            }
        }
        let purpose = match changed {
            Op::Element(array) => &self.graph.arrays[array].elements.name,
            Op::Variable(variable) => &self.graph.variables[variable].name,
            _ => "",
        };
        let kept = self.keep(&format!("SWAP {purpose}"), first.clone());
        self.set(first.expr, second.expr.clone());
        self.set(second.expr, kept.expr);
        Ok(())
    }

    pub(super) fn replace(
        &mut self,
        target: &Reference,
        start: &ast::Expr,
        length: Option<&ast::Expr>,
        value: &ast::Expr,
    ) -> Attempt {
        let target = self.target(target)?;
        let target = self.converted(target, Kind::Text)?.expr.descriptor();
        let (start, length) = (self.byte(start)?, self.byte_or(length, 255)?);
        let value = self.text(value)?.descriptor();
        self.run_routine("string_replace", [target, value, start, length]);
        Ok(())
    }

    pub(super) fn read(&mut self, target: &Reference) -> Attempt {
        let target = self.target(target)?;
        self.cost += cost::DATUM;
        let value = match target.kind {
            Kind::Text => Typed { expr: call("data_text", Gives::Text, []), kind: Kind::Text },
            _ => Typed { expr: Op::Datum.of([]), kind: Kind::Double },
        };
        self.store(target, value)
    }

    pub(super) fn restore(&mut self, line: Option<u16>) -> Attempt {
        line.map(|line| self.line(line)).transpose()?;
        self.act(Action::Do(Op::Restore(line.unwrap_or(0)).of([])));
        Ok(())
    }

    /// Records the default types for the code that the runtime enters, which cannot know them.
    pub(super) fn note_types(&mut self) {
        let variable = self.types_variable();
        self.set(variable, self.flow.types_after(self.site).0 as i32);
    }

    pub(super) fn types_variable(&mut self) -> VariableId {
        self.named("default types".into(), Kind::Integer)
    }

    /// The variables that a program could name in a string that it puts together.
    pub(super) fn plain_names(&self) -> Vec<Name> {
        let assigned = self.flow.steps.statements().flat_map(|statement| match statement {
            Statement::Let(target, _) | Statement::LineInput { target, .. } => vec![target.name],
            Statement::Read(all) | Statement::Input { targets: all, .. } => {
                all.iter().map(|target| target.name).collect()
            }
            Statement::For { counter, .. } => vec![*counter],
            _ => Vec::new(),
        });
        assigned.collect()
    }
}
