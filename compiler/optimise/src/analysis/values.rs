//! How each value is defined, where, and how often it is used.

use msxc_ir::{Binary, BlockId, Function, Op, Operand, Table, Unary, Value};

/// The arithmetic or the load that gives each value.
pub struct Definitions(Table<Value, Option<Op>>);

impl Definitions {
    pub fn none(function: &Function) -> Self {
        Self(Table::filled(None, function.types.len()))
    }

    pub fn of(function: &Function) -> Self {
        let mut definitions = Self::none(function);
        for instruction in function.instructions() {
            if instruction.op.is_arithmetic() || matches!(instruction.op, Op::Load(_)) {
                definitions.insert(instruction.results[0], instruction.op.clone());
            }
        }
        definitions
    }

    pub fn insert(&mut self, value: Value, op: Op) {
        while self.0.get(value).is_none() {
            self.0.push(None);
        }
        self.0[value] = Some(op);
    }

    pub fn op(&self, operand: Operand) -> Option<&Op> {
        self.0.get(operand.as_value()?)?.as_ref()
    }

    pub fn binary(&self, operand: Operand, wanted: Binary) -> Option<(Operand, Operand)> {
        match *self.op(operand)? {
            Op::Binary(operator, left, right) if operator == wanted => Some((left, right)),
            _ => None,
        }
    }

    pub fn with_constant(&self, operand: Operand, wanted: Binary) -> Option<(Operand, i32)> {
        let (left, right) = self.binary(operand, wanted)?;
        Some((left, right.as_constant()?.into()))
    }

    pub fn unary(&self, operand: Operand, wanted: Unary) -> Option<Operand> {
        match *self.op(operand)? {
            Op::Unary(operator, inner) if operator == wanted => Some(inner),
            _ => None,
        }
    }

    /// The `x` of `0 - x`.
    pub fn negation(&self, operand: Operand) -> Option<Operand> {
        let (left, right) = self.binary(operand, Binary::Subtract)?;
        (left.as_constant() == Some(0)).then_some(right)
    }

    /// `operand` as something plus a number, which may be 0.
    pub fn displaced(&self, operand: Operand) -> (Operand, i32) {
        self.with_constant(operand, Binary::Add).unwrap_or((operand, 0))
    }
}

/// The block that defines each value.
pub fn homes(function: &Function) -> Table<Value, BlockId> {
    let mut homes = Table::filled(Function::ENTRY, function.types.len());
    for (id, block) in function.blocks.iter() {
        let results = block.instructions.iter().flat_map(|instruction| &instruction.results);
        block.parameters.iter().chain(results).for_each(|&value| homes[value] = id);
    }
    homes
}

/// The blocks that use each value, once for each use.
pub fn users(function: &Function) -> Table<Value, Vec<BlockId>> {
    let mut users = Table::<Value, Vec<BlockId>>::filled(Vec::new(), function.types.len());
    for (id, block) in function.blocks.iter() {
        block.each_operand(|operand| operand.as_value().iter().for_each(|&v| users[v].push(id)));
    }
    users
}

pub struct Uses(Table<Value, u32>);

impl Uses {
    /// Checks and assumptions are not counted.
    pub fn of(function: &Function) -> Self {
        Self::counting(function, |op| !op.is_observer())
    }

    pub fn with_observers(function: &Function) -> Self {
        Self::counting(function, |_| true)
    }

    fn counting(function: &Function, counts: impl Fn(&Op) -> bool) -> Self {
        let mut uses = Table::<Value, u32>::filled(0, function.types.len());
        let mut count =
            |operand: Operand| operand.as_value().into_iter().for_each(|v| uses[v] += 1);
        for block in function.blocks.values() {
            let ops = block.instructions.iter().map(|instruction| &instruction.op);
            ops.filter(|op| counts(op)).for_each(|op| op.each_operand(&mut count));
            block.terminator.each_operand(&mut count);
        }
        Self(uses)
    }

    /// A value made since the count is taken to have one use.
    pub fn count(&self, operand: Operand) -> u32 {
        operand.as_value().and_then(|value| self.0.get(value)).copied().unwrap_or(1)
    }

    pub fn is_single(&self, operand: Operand) -> bool {
        self.count(operand) <= 1
    }
}
