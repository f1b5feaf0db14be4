//! The IR's operators, and sums of words.

use msxc_ir::{Binary, Operand, Type, Unary};
use msxc_z80::Alu;

use super::Lowering;
use crate::steps::{Action, Byte, Word, as_number};

/// Up to this many `inc hl` beat loading and adding a constant.
const LONGEST_BUMP: u16 = 3;

impl Lowering<'_> {
    pub(super) fn unary(&mut self, operator: Unary, operand: Operand) -> Word {
        let [low, high] = self.word(operand);
        match operator {
            Unary::ZeroExtend | Unary::Low => [low, Byte::ZERO],
            Unary::High => [high, Byte::ZERO],
            Unary::SignExtend => self.sign_extend(low),
        }
    }

    pub(super) fn sign_extend(&mut self, byte: Byte) -> Word {
        let [_, high] = self.fresh();
        [byte, self.sign_into(high, byte)]
    }

    pub(super) fn binary(&mut self, operator: Binary, left: Operand, right: Operand) -> Word {
        if let Some(&(result, block)) = self.computed.get(&(operator, left, right))
            && self.flow.dominates(block, self.block)
        {
            return result;
        }
        let ty = self.function.type_of(left);
        let alu = match operator {
            Binary::Add => Alu::Add,
            Binary::Subtract => Alu::Sub,
            Binary::And => Alu::And,
            Binary::Or => Alu::Or,
            Binary::Xor => Alu::Xor,
            Binary::Multiply => return self.multiply(left, right),
            _ if operator.is_shift() => return self.shift(operator, left, right),
            _ => return self.divide(operator, left, right),
        };
        if ty == Type::Byte {
            let is_offset = alu == Alu::Add && self.deferred(left).is_none();
            let result = match (left, right) {
                (Operand::Value(_), Operand::Byte(by)) if is_offset => {
                    let left = self.byte(left);
                    self.shared_sum(left, Byte::Constant(by))
                }
                _ => self.alu_on(alu, left, right),
            };
            return [result, Byte::ZERO];
        }
        let (left, right) = (self.word(left), self.word(right));
        match alu {
            Alu::Add => self.add_words(left, right),
            Alu::Sub => self.subtract_words(left, right),
            _ => {
                let cells = self.fresh();
                [0, 1].map(|lane| self.alu_into(cells[lane], alu, left[lane], right[lane]))
            }
        }
    }

    pub(super) fn add_words(&mut self, left: Word, right: Word) -> Word {
        match (as_number(&left), as_number(&right)) {
            (_, Some(number)) => self.offset(left, number),
            (Some(number), _) => self.offset(right, number),
            _ => self.sum(left, right),
        }
    }

    pub(super) fn subtract_words(&mut self, left: Word, right: Word) -> Word {
        match as_number(&right) {
            Some(number) => self.offset(left, number.wrapping_neg()),
            None => self.carry_chain(Action::FlaggedWords(Alu::Sbc), Alu::Sub, left, right),
        }
    }

    /// Builds on the block's latest offset from the same word, so that walking an array bumps.
    pub(super) fn offset(&mut self, word: Word, by: u16) -> Word {
        match (word, as_number(&word)) {
            (_, Some(number)) => return Byte::word(number.wrapping_add(by)),
            ([Byte::Low(spot), Byte::High(same)], _) if spot == same => {
                return self.graph.spots.plus(spot, (by as i16).into()).word();
            }
            _ if by == 0 => return word,
            _ => {}
        }
        let (root, already) = self.nearby.roots.get(&word).copied().unwrap_or((word, 0));
        let total = already.wrapping_add(by);
        let latest = self.nearby.latest.get(&root).map(|&(at, sum)| (sum, total.wrapping_sub(at)));
        let starts = latest.into_iter().chain([(word, by)]);
        let near = starts.clone().find(|&(_, step)| (step as i16).unsigned_abs() <= LONGEST_BUMP);
        let sum = match near {
            Some((start, 0)) => start,
            Some((start, step)) => self.bump_word(start, step as i8),
            None => self.sum(word, Byte::word(by)),
        };
        self.nearby.roots.insert(sum, (root, total));
        self.nearby.latest.insert(root, (total, sum));
        sum
    }

    fn bump_word(&mut self, word: Word, by: i8) -> Word {
        let cells = self.fresh();
        self.push(Action::Bump(by), &word, &cells);
        cells.map(Byte::Cell)
    }

    pub(super) fn sum(&mut self, left: Word, right: Word) -> Word {
        if left[0] != Byte::ZERO && right[0] != Byte::ZERO {
            return self.carry_chain(Action::AddWords, Alu::Add, left, right);
        }
        let cells = self.fresh();
        [0, 1].map(|lane| self.alu_into(cells[lane], Alu::Add, left[lane], right[lane]))
    }

    /// `whole`, or `first` on the low bytes and its twin with carry on the high ones.
    pub(super) fn carry_chain(
        &mut self,
        whole: Action,
        first: Alu,
        left: Word,
        right: Word,
    ) -> Word {
        let cells = self.fresh();
        let second = if first == Alu::Add { Alu::Adc } else { Alu::Sbc };
        self.either(whole, &[left, right].concat(), &cells, |this| {
            this.push(Action::Alu(first), &[left[0], right[0]], &cells[..1]);
            this.push(Action::Alu(second), &[left[1], right[1]], &cells[1..]);
        });
        cells.map(Byte::Cell)
    }
}
