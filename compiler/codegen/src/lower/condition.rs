//! Conditions, as flags to branch on or as bytes.

use msxc_ir::{Binary, Condition, FaultId, Op, Operand, Test, Type};
use msxc_z80::{Alu, Condition as Flag, Instruction, Plain, Reg8};

use super::uses::tested_operation;
use super::{Label, Lowering, lines};
use crate::steps::{Action, Byte, Exact, Observation, Word, as_number};

#[derive(Clone, Copy)]
pub enum Answer {
    Known(bool),
    /// True if the flags that the last step left meet this.
    Flag(Flag),
}

impl std::ops::Not for Answer {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Known(holds) => Self::Known(!holds),
            Self::Flag(flag) => Self::Flag(flag.inverse()),
        }
    }
}

impl Lowering<'_> {
    pub(super) fn truth(&mut self, condition: Condition) -> Byte {
        match self.ask(condition) {
            Answer::Known(holds) => Byte::Constant(holds.into()),
            Answer::Flag(flag) => self.flag_as_byte(flag, false),
        }
    }

    pub(super) fn flag_as_byte(&mut self, flag: Flag, keep_flags: bool) -> Byte {
        let (a, skip) = (Reg8::A, Label(self.fresh_label()));
        let lines = match flag {
            Flag::C if !keep_flags => {
                lines![Instruction::alu(Alu::Sbc, a), Instruction::alu(Alu::And, 1)]
            }
            Flag::Nc if !keep_flags => {
                lines![Instruction::alu(Alu::Sbc, a), Instruction::Inc(a.into())]
            }
            _ => lines![
                Instruction::ld(a, 0),
                Instruction::Jr(Some(flag.inverse()), skip.target()),
                if keep_flags { Instruction::ld(a, 1) } else { Instruction::Inc(a.into()) },
                &skip,
            ],
        };
        let exact = Exact { reads_flags: true, ..Exact::new(&[], &[a], lines) };
        self.produce(Action::Exact(Box::new(exact)), &[])
    }

    pub(super) fn ask(&mut self, condition: Condition) -> Answer {
        let answer = match self.ask_in_place(condition) {
            Some(answer) => answer,
            None => {
                let (left, right) = (self.bytes(condition.left), self.bytes(condition.right));
                let ty = self.function.type_of(condition.left);
                match (condition.test, as_number(&left).zip(as_number(&right))) {
                    (test, Some((a, b))) => Answer::Known(test.evaluate(ty, a, b)),
                    (Test::Equal, _) => self.equal(&left, &right),
                    (Test::Below, _) => self.below(&left, &right),
                    (Test::Less, _) => self.less(&left, &right),
                    (Test::MultiplyOverflows | Test::MultiplyCarries, _) => {
                        self.product_overflows(condition, &left, &right)
                    }
                    _ => self.sum_overflows(condition, &left, &right),
                }
            }
        };
        if condition.negated { !answer } else { answer }
    }

    /// The tests that need not bring an operand into a register of its own.
    fn ask_in_place(&mut self, Condition { test, left, right, .. }: Condition) -> Option<Answer> {
        if let (Test::Equal, Operand::Byte(0)) = (test, right)
            && let Some(&Op::Binary(Binary::And, operand, Operand::Byte(mask))) =
                self.deferred(left)
            && mask.is_power_of_two()
        {
            let byte = self.byte(operand);
            self.push(Action::Bit(mask.ilog2() as u8), &[byte], &[]);
            return Some(Answer::Flag(Flag::Z));
        }
        let (flag, kept, place) = match (test, self.deferred_load(left), self.deferred_load(right))
        {
            (Test::Equal, _, Some(place)) => (Flag::Z, left, place),
            (Test::Equal, Some(place), _) => (Flag::Z, right, place),
            (Test::Below, _, Some(place)) => (Flag::C, left, place),
            _ => return None,
        };
        let kept = self.byte(kept);
        self.alu_pointed(Alu::Cp, kept, place, &[]);
        Some(Answer::Flag(flag))
    }

    /// The pairs of bytes that remain to be compared, or `None` if a pair is known to differ.
    pub(super) fn open_pairs(left: &[Byte], right: &[Byte]) -> Option<Vec<[Byte; 2]>> {
        let pairs = left.iter().zip(right).filter(|(a, b)| a != b).map(|(&a, &b)| [a, b]);
        pairs.map(|pair| as_number(&pair).is_none().then_some(pair)).collect()
    }

    pub(super) fn equal(&mut self, left: &[Byte], right: &[Byte]) -> Answer {
        let Some(pairs) = Self::open_pairs(left, right) else { return Answer::Known(false) };
        match pairs[..] {
            [] => return Answer::Known(true),
            [[byte, Byte::ZERO] | [Byte::ZERO, byte]] => self.push(Action::Test, &[byte], &[]),
            [pair] => self.push(Action::Equal, &pair, &[]),
            [[low, Byte::ZERO], [high, Byte::ZERO]] => {
                self.push(Action::Alu(Alu::Or), &[low, high], &[])
            }
            _ => {
                self.either(Action::FlaggedWords(Alu::Sbc), &[left, right].concat(), &[], |this| {
                    let differences =
                        [0, 1].map(|lane| this.alu(Alu::Xor, left[lane], right[lane]));
                    this.push(Action::Alu(Alu::Or), &differences, &[]);
                })
            }
        }
        Answer::Flag(Flag::Z)
    }

    pub(super) fn below(&mut self, left: &[Byte], right: &[Byte]) -> Answer {
        let largest = u16::MAX >> (16 - 8 * left.len());
        match (as_number(left), as_number(right), left, right) {
            (Some(a), Some(b), ..) => return Answer::Known(a < b),
            (Some(a), ..) if a == largest => return Answer::Known(false),
            (Some(a), ..) => return !self.below(right, &Byte::word(a + 1)[..left.len()]),
            (_, Some(0), ..) => return Answer::Known(false),
            (_, Some(1), ..) => return self.equal(left, &Byte::word(0)),
            (.., &[low, Byte::Constant(a)], &[other, Byte::Constant(b)]) => {
                return if a == b { self.below(&[low], &[other]) } else { Answer::Known(a < b) };
            }
            (.., &[_, high], &[Byte::ZERO, other]) => return self.below(&[high], &[other]),
            (_, Some(number), &[low, high], _) => {
                let (cells, negated) = (self.fresh(), Byte::word(number.wrapping_neg()));
                self.either(Action::AddWords, &[[low, high], negated].concat(), &[], |this| {
                    this.push(Action::Alu(Alu::Add), &[low, negated[0]], &cells[..1]);
                    this.push(Action::Alu(Alu::Adc), &[high, negated[1]], &cells[1..]);
                });
                return Answer::Flag(Flag::Nc);
            }
            (.., &[low, high], &[other_low, other_high]) => {
                self.either(Action::FlaggedWords(Alu::Sbc), &[left, right].concat(), &[], |this| {
                    this.push(Action::Alu(Alu::Cp), &[low, other_low], &[]);
                    this.push(Action::Alu(Alu::Sbc), &[high, other_high], &[]);
                });
            }
            _ => self.push(Action::Alu(Alu::Cp), &[left[0], right[0]], &[]),
        }
        Answer::Flag(Flag::C)
    }

    fn less(&mut self, left: &[Byte], right: &[Byte]) -> Answer {
        let top = left.len() - 1;
        let minus_one = Some(u16::MAX >> (8 - 8 * top));
        if as_number(right) == Some(0) || as_number(left) == minus_one {
            let (tested, flag) =
                if as_number(right) == Some(0) { (left, Flag::M) } else { (right, Flag::P) };
            self.push(Action::Test, &[tested[top]], &[]);
            return Answer::Flag(flag);
        }
        if [left[top], right[top]].iter().any(|byte| matches!(byte, Byte::Constant(_))) {
            let [left, right] = [left, right].map(|bytes| {
                let (mut bytes, cell) = (bytes.to_vec(), self.fresh()[top]);
                bytes[top] = self.alu_into(cell, Alu::Xor, bytes[top], Byte::Constant(0x80));
                bytes
            });
            return self.below(&left, &right);
        }
        if top == 1 {
            self.push(Action::Alu(Alu::Cp), &[left[0], right[0]], &[]);
        }
        let subtract = Action::Alu([Alu::Sub, Alu::Sbc][top]);
        let difference = self.produce(subtract, &[left[top], right[top]]);
        // An overflow leaves the difference with the wrong sign.
        let skip = Label(self.fresh_label());
        let lines =
            lines![Instruction::Jp(Some(Flag::Po), skip.target()), Plain::Cpl, &skip, Plain::Rla];
        let exact = Exact { reads_flags: true, ..Exact::new(&[Reg8::A], &[], lines) };
        self.push(Action::Exact(Box::new(exact)), &[difference], &[]);
        Answer::Flag(Flag::C)
    }

    /// Keeps the sum, which the program is about to want.
    fn sum_overflows(&mut self, condition: Condition, left: &[Byte], right: &[Byte]) -> Answer {
        let (alu, whole, flag) = match condition.test {
            Test::AddCarries => (Alu::Add, Action::AddWords, Flag::C),
            Test::AddOverflows => (Alu::Add, Action::FlaggedWords(Alu::Adc), Flag::Pe),
            _ => (Alu::Sub, Action::FlaggedWords(Alu::Sbc), Flag::Pe),
        };
        let sum: Word = match (left, right) {
            (&[low, high], &[Byte::ZERO, other]) => {
                let [_, cell] = self.fresh();
                self.push(Action::Alu(alu), &[high, other], &[cell]);
                [low, Byte::Cell(cell)]
            }
            (&[a, b], &[c, d]) => self.carry_chain(whole, alu, [a, b], [c, d]),
            _ => [self.produce(Action::Alu(alu), &[left[0], right[0]]), Byte::ZERO],
        };
        if let Some(operator) = tested_operation(condition.test) {
            self.computed.insert((operator, condition.left, condition.right), (sum, self.block));
        }
        Answer::Flag(flag)
    }

    /// Keeps a signed product of words for whoever wants it next.
    fn product_overflows(&mut self, condition: Condition, left: &[Byte], right: &[Byte]) -> Answer {
        let signed = condition.test == Test::MultiplyOverflows;
        let (&[a], &[b]) = (left, right) else {
            let routine = if signed { "multiply_overflows" } else { "multiply_carries" };
            let product = self.call_helper(routine, &[left, right].concat())[0];
            let (a, b) = (condition.left, condition.right);
            let keys = [(a, b), (b, a)].into_iter().filter(|_| signed);
            self.computed
                .extend(keys.map(|(a, b)| ((Binary::Multiply, a, b), (product, self.block))));
            return Answer::Flag(Flag::C);
        };
        if !signed {
            let [_, high] = self.call_helper("multiply_8", &[a, b])[0];
            return !self.equal(&[high], &[Byte::ZERO]);
        }
        let factors = [self.sign_extend(a), self.sign_extend(b)].concat();
        let [low, high] = self.call_helper("multiply_16", &factors)[0];
        let [_, sign] = self.sign_extend(low);
        !self.equal(&[high], &[sign])
    }

    /// A check adds no code, so it is dropped if an operand is not at hand.
    pub(super) fn observe(&mut self, condition: Condition, fault: FaultId) {
        let (mut inputs, mut pointed) = (Vec::new(), Vec::new());
        for operand in [condition.left, condition.right] {
            if let Some(place) = self.deferred_load(operand) {
                if self.deferred(place.operand()).is_some() {
                    return;
                }
                inputs.extend(self.address_of(place, 0));
                pointed.push(true);
            } else if self.deferred(operand).is_none() {
                inputs.extend(self.bytes(operand));
                pointed.push(false);
                pointed.extend((self.function.type_of(operand) == Type::Word).then_some(false));
            } else {
                return;
            }
        }
        let Condition { test, negated, .. } = condition;
        let observation = Observation { test, negated, fault, pointed };
        self.push(Action::Observe(Box::new(observation)), &inputs, &[]);
    }
}
